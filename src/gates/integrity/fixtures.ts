import { definitionsOf } from "./code/definitions.ts";
import { type Code, shapeOf } from "./code/tokens.ts";
import type { Edit } from "./edits.ts";
import { rowsOf } from "./signs.ts";

const DECLARATION = /^(import |from |[A-Z][A-Z_\d]* =)/;
const PATCHES = /\b(monkeypatch|mocker|patch|setattr|modules)\b|^(?!self )\w+( \. \w+)+ = /;

function staysInFixtures(code: Code, changed: ReadonlySet<number>): boolean {
  const asked = definitionsOf(code).filter(({ name, scope, tokens }) =>
    scope.length === 0 && !name.startsWith("pytest_") &&
    !tokens.some(({ text }) => text === "autouse")
  );
  return [...rowsOf(code)].every(([line, row]) => {
    if (!changed.has(line)) return true;
    const [shape, start] = [shapeOf(row), row[0]?.start ?? 0];
    return DECLARATION.test(shape) ||
      (!PATCHES.test(shape) && asked.some((one) => one.start <= start && start < one.end));
  });
}

/**
 * Whether an edit to a conftest.py only changes values that tests ask for by name. That is as much
 * a part of a test as its body. Hooks, patches and automatic fixtures act behind its back.
 */
export const changesOnlyFixtures = ({ path, before, after, added, removed }: Edit): boolean =>
  /(^|\/)conftest\.py$/.test(path) && staysInFixtures(before, removed) &&
  staysInFixtures(after, added);
