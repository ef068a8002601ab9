/** Builds `dist/dualring`: a code-split bundle and a copy of Deno behind a shell launcher. */
import { join, resolve } from "pathe";
import { remove } from "../src/system/files.ts";
import { RUN_FLAGS } from "../src/system/self.ts";
import { bundle } from "./bundle.ts";

const root = resolve(import.meta.dirname ?? ".", "..");
const lib = join(root, "dist/lib");

const LAUNCHER = `#!/bin/sh
case $0 in */*) self=$0 ;; *) self=./$0 ;; esac
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=\${self%/*}/$link ;; esac
done
here=\${self%/*}
deno=$here/lib/deno
# The npm package has no copy of its own, and takes Deno from the package for this platform.
[ -x "$deno" ] || for deno in "$here"/../node_modules/@deno/*/deno "$here"/../../@deno/*/deno deno; do
  [ -x "$deno" ] && break
done
exec "$deno" ${RUN_FLAGS.join(" ")} "$here/lib/main.js" "$@"
`;

remove(lib);
await bundle(root, lib);
try {
  Deno.linkSync(Deno.execPath(), join(lib, "deno"));
} catch {
  Deno.copyFileSync(Deno.execPath(), join(lib, "deno")); // Another file system.
}
Deno.writeTextFileSync(join(root, "dist/dualring"), LAUNCHER, { mode: 0o755 });
