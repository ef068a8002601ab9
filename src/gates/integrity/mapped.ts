import type { TestCase } from "../tests/run.ts";

/** A name in parts, whichever of the runners' separators it is written with. */
function partsOf(text: string): string {
  const parts = text.replace(/\.py(?=::|$)/, "").split(/::|\s[>›-]\s|[#/.]/);
  return `\0${parts.map((part) => part.trim()).filter(Boolean).join("\0")}\0`;
}

const withoutCases = (name: string) => name.replace(/(?<=\w)[[(].*[\])]$/s, "");

/** Ways in which a mapping can name a test, the most exact first. */
const READINGS: ((wanted: string, test: TestCase) => boolean)[] = [
  (wanted, { id }) => id === wanted,
  (wanted, { id, file, name }) =>
    [id, `${file}::${name}`].flatMap((text) => [text, withoutCases(text)])
      .some((text) => partsOf(text).endsWith(partsOf(wanted.replace(/\(\)$/, "")))),
  // As Jest prints it: suites and title with spaces between.
  (wanted, { file, name }) =>
    ["", `${file} `, `${file}::`, `${file} > `]
      .some((lead) => lead + name.replaceAll(" > ", " ") === wanted),
  // A class, a suite or a file stands for all its tests.
  (wanted, { id, file, name }) =>
    [id, `${file}::${name}`].some((text) => partsOf(text).includes(partsOf(wanted))),
  // With a package or a file, but without some of what lies between.
  (wanted, { id, file, name }) => {
    const parts = partsOf(wanted).split("\0").filter(Boolean);
    return partsOf(withoutCases(name)).endsWith(`\0${parts.at(-1)}\0`) &&
      parts.every((part) => partsOf(`${file}::${withoutCases(id)}`).includes(`\0${part}\0`));
  },
];

/** The tests that a line of a blueprint's mapping names. */
export function testsNamed(wanted: string, tests: readonly TestCase[]): TestCase[] {
  for (const reading of READINGS) {
    const found = tests.filter((test) => reading(wanted, test));
    if (found.length > 0) return found;
  }
  return [];
}
