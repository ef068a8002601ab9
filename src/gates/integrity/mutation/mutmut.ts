import { join } from "pathe";
import { readDerived, readText } from "../../../system/files.ts";
import { lines } from "../../../system/text.ts";
import { configured } from "../../site.ts";
import { declared, pipInstall } from "../../tools/python/environment.ts";
import { type Definition, definitionsOf } from "../code/definitions.ts";
import { readCode } from "../code/tokens.ts";
import type { Engine, Mutant, Target } from "./engine.ts";

/** The exit statuses with which mutmut notes that the tests passed, or that none ran the code. */
const UNNOTICED = [0, 5, 33];

/** mutmut's name for a function, to which it adds a number for each mutant. */
const mangled = ({ name, scope }: Definition) =>
  `${scope[0] ? `xǁ${scope[0]}ǁ` : "x_"}${name}__mutmut_`;

/** The changed functions and methods. mutmut cannot be told lines. */
const functionsIn = ({ code, lines }: Target): Definition[] =>
  definitionsOf(code).filter(({ kind, scope, tokens }) =>
    kind !== "group" && scope.length < 2 && tokens.some(({ line }) => lines.has(line))
  );

function mutantsOf(cwd: string, target: Target): Mutant[] {
  const copy = join(cwd, "mutants", target.local);
  const meta = readDerived<{ exit_code_by_key: Record<string, number | null> }>(`${copy}.meta`);
  const text = readText(copy) ?? "";
  const rows = lines(text);
  const copies = new Map(definitionsOf(readCode(copy, text)).map((one) => [one.name, one]));
  const bodyOf = (name: string) => {
    const { line = 0, tokens = [] } = copies.get(name) ?? {};
    return rows.slice(line - 1, tokens.at(-1)?.line).map((row) => row.replace(name, ""));
  };
  const functions = new Map(functionsIn(target).map((one) => [mangled(one), one]));
  return Object.entries(meta?.exit_code_by_key ?? {}).flatMap(([key, status]) => {
    const name = key.slice(key.lastIndexOf(".") + 1);
    const stem = name.replace(/\d+$/, "");
    const original = functions.get(stem);
    if (!original || status === null) return [];
    const [was, is] = [bodyOf(`${stem}orig`), bodyOf(name)];
    const at = Math.max(0, was.findIndex((row, at) => row !== is[at]));
    const [line, survived] = [original.line + at, UNNOTICED.includes(status)];
    const change = `changed to ${is[at]?.trim()}`;
    return target.lines.has(line) ? { file: target.local, line, change, survived } : [];
  });
}

export const mutmut: Engine = {
  name: "mutmut",
  language: "Python",
  adopted: (site) =>
    configured(site, ["pyproject.toml", "setup.cfg"], /^\[(tool\.)?mutmut\]/m) ??
      declared(site, "mutmut"),
  program: "mutmut",
  install: pipInstall("mutmut"),
  idle: /nothing matches/,
  args: (_, targets) => [
    "run",
    // With no name at all it would mutate everything.
    "none__mutmut_*",
    ...targets.flatMap((target) => {
      const module = target.local.replace(/^src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
      return functionsIn(target).map((one) => `${module}.${mangled(one)}*`);
    }),
  ],
  tried: ({ cwd }, targets) => targets.flatMap((target) => mutantsOf(cwd, target)),
};
