/** Builds `dist/dualring`: a code-split bundle and a copy of Deno behind a shell launcher. */
import { join, resolve } from "pathe";
import { remove } from "../src/system/files.ts";
import { describeEnding, run } from "../src/system/process.ts";
import { RUN_FLAGS } from "../src/system/self.ts";

const root = resolve(import.meta.dirname ?? ".", "..");
const lib = join(root, "dist/lib");

const LAUNCHER = `#!/bin/sh
self=$0
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=\${self%/*}/$link ;; esac
done
exec "\${self%/*}/lib/deno" ${RUN_FLAGS.join(" ")} "\${self%/*}/lib/main.js" "$@"
`;

remove(lib);
const flags = ["--quiet", "--code-splitting", "--minify", "--outdir", lib];
const bundled = await run([Deno.execPath(), "bundle", ...flags, "src/main.ts"], { cwd: root });
if (bundled.code !== 0) throw new Error(`deno bundle ${describeEnding(bundled)}`);
try {
  Deno.linkSync(Deno.execPath(), join(lib, "deno"));
} catch {
  Deno.copyFileSync(Deno.execPath(), join(lib, "deno")); // Another file system.
}
Deno.writeTextFileSync(join(root, "dist/dualring"), LAUNCHER, { mode: 0o755 });
