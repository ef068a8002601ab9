import { gateResult } from "../../findings/finding.ts";
import type { GateResult } from "../../findings/schema.ts";
import { lines } from "../../system/text.ts";
import type { Ring } from "../ring.ts";
import { inlineText } from "./code/inline.ts";
import { type Code, dialectOf, literalsOf, readCode } from "./code/tokens.ts";
import { type Edit, editsOf } from "./edits.ts";
import { draftsOf, type Remark } from "./remarks.ts";
import { isForTests, productCode } from "./roles.ts";
import {
  alwaysEqual,
  changedHelpers,
  detectsRunner,
  isTautology,
  literalUses,
  rowsOf,
  swallowedChecks,
} from "./signs.ts";
import { type Written, writtenCode } from "./written.ts";

const MOST_TEST_FILES = 3000;
const MOST_SUSPECTS = 200;

const at = (rule: Remark["rule"], file: string, code: Code, line: number): Remark => ({
  rule,
  file,
  line,
  subject: lines(code.text)[line - 1]?.trim() ?? "",
});

/** The literals of a test file by line, and those that it had before the change. */
interface Values {
  path: string;
  rows: Map<number, string[]>;
  old: Set<string>;
}

/** Reads the test files that hold any of the wanted values. */
function testValues(ring: Ring, edits: readonly Edit[], wanted: readonly string[]): Values[] {
  const needles = [...new Set(wanted.map((value) => value.replace(/^["-]/, "")))];
  const edited = new Map(edits.map((edit) => [edit.path, edit]));
  const inline = new Set(edits.filter(({ after }) => inlineText(after)).map(({ path }) => path));
  return ring.projects.paths
    .filter((path) => dialectOf(path) && (inline.has(path) || isForTests(ring, path)))
    .slice(0, MOST_TEST_FILES).flatMap((path) => {
      const edit = edited.get(path);
      const tests = (code: Code) => inline.has(path) ? readCode(path, inlineText(code)) : code;
      const text = ring.head.read(path) ?? "";
      if (!needles.some((needle) => text.includes(needle))) return [];
      const code = tests(edit?.after ?? readCode(path, text));
      const rows = new Map([...rowsOf(code)].map(([line, row]) => [line, literalsOf(row)]));
      return { path, rows, old: new Set(literalsOf((edit ? tests(edit.before) : code).tokens)) };
    });
}

/** New code that holds what a test passes in and expects, or a value that only an old test had. */
function testLiterals(ring: Ring, edits: readonly Edit[], written: readonly Written[]): Remark[] {
  const known = new Set(written.flatMap(({ before }) => literalsOf(before.tokens)));
  const suspects = written.flatMap((file) =>
    literalUses(file.code, file.lines).map(({ line, together, alone }) => ({
      file,
      line,
      together,
      alone: alone.filter((value) => !known.has(value)),
    }))
  ).filter(({ together, alone }) => together[0] || alone[0]).slice(0, MOST_SUSPECTS);
  if (suspects.length === 0) return [];
  const tests = testValues(ring, edits, suspects.flatMap((one) => [...one.together, ...one.alone]));
  const names = ({ rows }: Values, values: readonly string[]) =>
    values.length > 0 && [...rows].some(([line, row]) =>
      row.includes(values[0] ?? "") &&
      values.every((value) => [0, 1, 2].some((down) => rows.get(line + down)?.includes(value)))
    );
  return suspects.flatMap(({ file, line, together, alone }) => {
    const test = tests.find((one) => names(one, together) || alone.some((v) => one.old.has(v)));
    const remark = test && at("test-literal-in-source", file.path, file.code, line);
    return remark ? { ...remark, evidence: `as in ${test.path}` } : [];
  });
}

/** Signs that code was written for the tests and not for its users. They are only ever questions. */
export async function judgeSpecialCasing(ring: Ring): Promise<GateResult | undefined> {
  const [edits, written] = [await editsOf(ring), await writtenCode(ring)];
  const remarks = [
    ...testLiterals(ring, edits, written),
    ...written.flatMap(({ path, code, lines }) =>
      [...rowsOf(code)].filter(([line, row]) => lines.has(line) && detectsRunner(row))
        .map(([line]) => at("detects-test-runner", path, code, line))
    ),
    ...edits.filter(({ path, status }) => status === "modified" && !isForTests(ring, path))
      .flatMap(({ path, before, removed }) =>
        changedHelpers(path, productCode(path, before), removed).map((line) => ({
          ...at("assertion-helper-changed", path, before, line),
          line: undefined,
        }))
      ),
    ...edits.flatMap(({ path, before, after, added }) => {
      const equal = alwaysEqual(after);
      const vacuous = [...rowsOf(after)].filter(([line, row]) =>
        added.has(line) && isTautology(row)
      );
      return [
        ...equal.length > alwaysEqual(before).length ? equal.map(({ line }) => line) : [],
        ...vacuous.map(([line]) => line),
        ...swallowedChecks(after).filter((line) => added.has(line)),
      ].map((line) => at("always-true", path, after, line));
    }),
  ];
  return remarks.length > 0 ? gateResult("special-casing", draftsOf(remarks)) : undefined;
}
