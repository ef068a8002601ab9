#!/bin/sh
# Downloads a released dualring, verifies its checksum and installs it.
#
#   install.sh OWNER/REPOSITORY [VERSION]
#
# DUALRING_BIN_DIR    where it goes (~/.local/bin)
# DUALRING_RELEASES   the releases' address, for a mirror or GitHub Enterprise
set -eu

fail() {
  echo "install.sh: $*" >&2
  exit 1
}

repository=${1:-}
version=${2:-latest}
case $repository in
  ?*/?*) ;;
  *) fail "name the repository that publishes dualring: install.sh OWNER/REPOSITORY [VERSION]" ;;
esac
releases=${DUALRING_RELEASES:-https://github.com/$repository/releases}
folder=${DUALRING_BIN_DIR:-$HOME/.local/bin}

case $(uname -m) in
  x86_64 | amd64) machine=x86_64 ;;
  aarch64 | arm64) machine=aarch64 ;;
  *) fail "there is no release for $(uname -m); build one with \`deno task install\`" ;;
esac
program=dualring
case $(uname -s) in
  Linux) target=$machine-unknown-linux-gnu ;;
  Darwin) target=$machine-apple-darwin ;;
  MINGW* | MSYS* | CYGWIN*) target=x86_64-pc-windows-msvc program=dualring.exe ;;
  *) fail "there is no release for $(uname -s); build one with \`deno task install\`" ;;
esac
case $version in
  latest) from=$releases/latest/download ;;
  *) from=$releases/download/v${version#v} ;;
esac

mkdir -p "$folder"
# Beside the target, so that the last step is a rename and a failure leaves the old program whole.
work=$(mktemp -d "$folder/.dualring-XXXXXX")
trap 'rm -rf "$work"' EXIT
archive=dualring-$target.tar.gz
for file in "$archive" SHA256SUMS; do
  curl -fsSL -o "$work/$file" "$from/$file" || fail "cannot download $from/$file"
done

expected=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' "$work/SHA256SUMS")
if command -v sha256sum >/dev/null; then
  actual=$(sha256sum <"$work/$archive")
else
  actual=$(shasum -a 256 <"$work/$archive")
fi
[ "${actual%% *}" = "$expected" ] || fail "$archive does not match SHA256SUMS; nothing was installed"

(cd "$work" && tar -xzf "$archive" "$program")
installed=$("$work/$program" --version) || fail "the download does not run on this system"
mv -f "$work/$program" "$folder/$program"
echo "Installed $installed as $folder/$program"
case :$PATH: in
  *":$folder:"*) ;;
  *) echo "Put it on PATH, in your shell's profile too: export PATH=\"$folder:\$PATH\"" ;;
esac
