/**
 * Bundles the program so that it starts quickly. Deno's bundler resolves and splits it into some
 * hundreds of pieces. Rolldown then joins those that run together, since each file that a hook
 * opens costs more than the code in it.
 */
import { join } from "pathe";
import { build } from "rolldown";
import { listDirectory, readText, remove } from "../src/system/files.ts";
import { describeEnding, run } from "../src/system/process.ts";

/** Each group is one file: these sources and all that they import, less what earlier groups have. */
const GROUPS: Record<string, string[]> = {
  main: ["src/main.ts"],
  after: ["src/hooks/after-edit.ts", "src/hooks/after-shell.ts"],
  python: ["src/gates/tools/python/index.ts"],
  javascript: ["src/gates/tools/javascript/index.ts"],
  cli: ["src/cli/run.ts", "src/cli/loop/loop-state.ts"],
  loop: [
    "src/cli/loop/status.ts",
    "src/cli/loop/check.ts",
    "src/hooks/stop.ts",
    "src/hosts/sessions.ts",
  ],
  objection: ["src/gates/edit.ts", "src/hooks/objection.ts"],
};

const CREATE_REQUIRE = /^import \{ createRequire .*\nvar __require = .*$/m;

/** The piece that holds each source file, which Deno's bundler names in a comment. */
function piecesBySource(folder: string): Map<string, string> {
  return new Map(
    listDirectory(folder).flatMap(({ name }) => {
      const comments = readText(join(folder, name))?.matchAll(/^\/\/ (src\/\S+)$/gm) ?? [];
      return [...comments].map(([, source = ""]) => [source, join(folder, name)] as const);
    }),
  );
}

/** Writes `main.js` and the files that it loads on demand into `out`. */
export async function bundle(root: string, out: string): Promise<void> {
  const pieces = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "dualring-build-" }));
  try {
    const flags = ["--quiet", "--code-splitting", "--outdir", pieces];
    const split = await run([Deno.execPath(), "bundle", ...flags, "src/main.ts"], { cwd: root });
    if (split.code !== 0) throw new Error(`deno bundle ${describeEnding(split)}\n${split.stderr}`);
    const holders = piecesBySource(pieces);
    const groups = Object.entries(GROUPS).map(([name, sources]) => {
      const members = sources.map((source) => holders.get(source));
      if (members.includes(undefined)) throw new Error(`The group ${name} names a missing source`);
      return { name, test: (id: string) => members.includes(id) };
    });
    await build({
      input: { main: join(pieces, "main.js") },
      platform: "neutral",
      external: (id) => !/^[./]|^\w:/.test(id),
      preserveEntrySignatures: "allow-extension",
      logLevel: "silent",
      output: { dir: out, minify: true, codeSplitting: { groups } },
      plugins: [{
        name: "load-on-demand",
        // Few libraries call `require`, and importing `node:module` doubles the time of a hook.
        transform: (code) =>
          code.replace(CREATE_REQUIRE, "var __require = (id) => process.getBuiltinModule(id);"),
        // Deno reads every module whose name it can see before it runs the first line.
        generateBundle(_, files) {
          for (const file of Object.values(files)) {
            if (file.type !== "chunk") continue;
            file.code = file.code.replace(
              /\bimport\(([`"]\.\/[\w.-]+\.js[`"])\)/g,
              "import(String($1))",
            );
          }
        },
      }],
    });
  } finally {
    remove(pieces);
  }
}
