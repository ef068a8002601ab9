/** Installs the build under a prefix, `~/.local` unless one is given, apart from this checkout. */
import { join, resolve } from "pathe";
import { printText } from "../src/cli/print.ts";
import { listDirectory, remove } from "../src/system/files.ts";
import { shellWord, stamp } from "../src/system/text.ts";
import { searchPath } from "../src/system/which.ts";

const dist = resolve(import.meta.dirname ?? ".", "../dist");
const prefix = resolve(Deno.args[0] ?? join(Deno.env.get("HOME") ?? ".", ".local"));
const [builds, bin] = [join(prefix, "lib/dualring"), join(prefix, "bin")];
const build = join(builds, `${stamp()}-${Deno.pid}`);

for (const folder of [join(build, "lib"), bin]) Deno.mkdirSync(folder, { recursive: true });
for (
  const file of [
    "dualring",
    ...listDirectory(join(dist, "lib")).map(({ name }) => `lib/${name}`),
  ]
) {
  Deno.copyFileSync(join(dist, file), join(build, file));
}

// Hooks may be running: the link changes in one step, and the build before this one stays.
const link = join(bin, `.dualring-${Deno.pid}`);
Deno.symlinkSync(join(build, "dualring"), link);
Deno.renameSync(link, join(bin, "dualring"));
const older = listDirectory(builds).map(({ name }) => join(builds, name)).filter((one) =>
  one !== build
);
for (const folder of older.sort().slice(0, -1)) remove(folder);

printText(`Installed ${join(bin, "dualring")}`);
if (!searchPath().some((folder) => resolve(folder) === bin)) {
  printText(`Put it on PATH, in your shell's profile too: export PATH=${shellWord(bin)}:"$PATH"`);
}
