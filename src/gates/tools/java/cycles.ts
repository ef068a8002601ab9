import { join } from "pathe";
import { readText } from "../../../system/files.ts";
import type { Call, Issue } from "../../tool.ts";
import { sourcesUnder } from "../builds.ts";

/** By package: the packages that it uses, and the places where it does. */
export type PackageGraph = Map<string, Map<string, { file: string; line: number }[]>>;

const NOT_CODE = /\/\/.*|\/\*[^]*?\*\/|"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'/g;
const QUALIFIED = /(?<![\w.])((?:[a-z_]\w*\.)+)[A-Z*]/g;

/** Uses are imports and qualified names. */
export function packageGraph(sources: Iterable<readonly [string, string]>): PackageGraph {
  const units = [...sources].map(([file, text]) => {
    const code = text.replace(NOT_CODE, (part) => part.replace(/.+/g, " "));
    return { file, code, name: /\bpackage\s+([\w.]+)\s*;/.exec(code)?.[1] ?? "" };
  });
  const graph: PackageGraph = new Map(units.map(({ name }) => [name, new Map()]));
  for (const { file, code, name } of units) {
    const uses = graph.get(name);
    code.split("\n").forEach((row, at) => {
      for (const [, prefix = ""] of row.matchAll(QUALIFIED)) {
        const used = prefix.slice(0, -1);
        if (used === name || !graph.has(used)) continue;
        if (!uses?.has(used)) uses?.set(used, []);
        uses?.get(used)?.push({ file, line: at + 1 });
      }
    });
  }
  return graph;
}

/** The shortest chain of uses between two packages, with both ends. */
function chain(graph: PackageGraph, from: string, to: string): string[] | undefined {
  const paths = new Map([[from, [from]]]);
  for (const [name, path] of paths) {
    for (const next of graph.get(name)?.keys() ?? []) {
      if (next === to) return [...path, to];
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

/**
 * Uses in the changed files that put two packages on one cycle for the first time. The base is read
 * only if there is a cycle.
 */
export async function newCycles(
  now: PackageGraph,
  changed: ReadonlySet<string>,
  base: () => Promise<PackageGraph>,
): Promise<Issue[]> {
  const closing = [...now].flatMap(([from, uses]) =>
    [...uses].flatMap(([to, places]) => {
      const place = places.find(({ file }) => changed.has(file));
      const back = place && chain(now, to, from);
      return back ? [{ from, to, place, back }] : [];
    })
  );
  if (closing.length === 0) return [];
  const old = await base();
  // A package that was on a cycle and is gone may just have another name.
  const renamed = [...old.keys()].some((name) => !now.has(name) && chain(old, name, name));
  return closing
    .filter(({ from, to }) =>
      !old.get(from)?.has(to) && !(chain(old, from, to) && chain(old, to, from))
    )
    .map(({ from, to, place, back }) => ({
      ...place,
      rule: "cyclic-dependency",
      message: `packages depend on each other: ${[from, ...back].join(" > ")}`,
      suggestion: `move what ${from} needs out of ${to}, or pass it in`,
      contestable: true,
      warning: renamed && !(old.has(from) && old.has(to)),
    }));
}

function graphIn(folder: string): PackageGraph {
  const files = sourcesUnder(folder)
    .filter((path) =>
      path.endsWith(".java") && !/(^|\/)(src\/(test\w*|\w+Test|it)|tests?)\/|\/src\//.test(path)
    );
  return packageGraph(files.map((file) => [file, readText(join(folder, file)) ?? ""]));
}

export const packageCycles = (call: Call): Promise<Issue[]> =>
  newCycles(
    graphIn(call.cwd),
    new Set(call.files),
    async () => graphIn(join(await call.baseRoot(), call.dir)),
  );
