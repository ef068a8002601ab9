#!/bin/sh
# Builds dist/ for npm, with the Deno that npm has installed for this platform if there is one.
set -eu
for deno in node_modules/@deno/*/deno; do
  if [ -x "$deno" ]; then exec "$deno" task --quiet build; fi
done
unset npm_config_global npm_config_dry_run
exec npx -y deno@2.9.6 task --quiet build
