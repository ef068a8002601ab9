import type { TestCase, TestRun } from "../tests/run.ts";
import { definitionsOf } from "./code/definitions.ts";
import { type Code, wordsIn } from "./code/tokens.ts";

/** A test that a run reported, or one that only the text of a file that did not load shows. */
export type Known = TestCase & { unloaded?: true };

/** Whether the test was carried out and its result counted. */
export const ran = (test: TestCase | undefined): boolean =>
  test?.outcome === "passed" || test?.outcome === "failed";

export const passed = (test: TestCase | undefined): boolean => test?.outcome === "passed";

/** An id without the addresses of objects, which differ in each run. */
const steady = (id: string) => id.replace(/\b0x[\da-f]{6,}/g, "0x");

/** What the cases of one parametrised test, or a test and its subtests, have in common. */
export function familyOf({ file, name }: TestCase): string {
  const cases = file.endsWith(".go") ? /\/.*/s : /(?<=\w)[[(].*[\])]$|::case_\d.*/s;
  return `${file} ${steady(name).replace(cases, "")}`;
}

/** The tests of a run, to be looked up by those of another. */
export class Inventory {
  readonly #byKey = new Map<string, TestCase>();
  readonly #keys = new Map<TestCase, string>();
  readonly #byFile: Map<string, TestCase[]>;

  constructor(readonly tests: readonly Known[]) {
    const copies = new Map<string, number>();
    for (const test of tests) {
      const id = steady(test.id);
      copies.set(id, (copies.get(id) ?? 0) + 1);
      const key = `${id} ${copies.get(id)}`;
      this.#byKey.set(key, test);
      this.#keys.set(test, key);
    }
    this.#byFile = Map.groupBy(tests, ({ file }) => file);
  }

  inFile(file: string): readonly TestCase[] {
    return this.#byFile.get(file) ?? [];
  }

  /** This run's form of a test that `origin` holds. */
  find(test: Known, origin: Inventory): TestCase | undefined {
    const found = this.#byKey.get(origin.#keys.get(test) ?? `${steady(test.id)} 1`);
    if (found || !test.unloaded) return found;
    const forms = this.inFile(test.file).filter(({ name }) =>
      name.endsWith(test.name) || wordsIn(name).includes(test.name)
    );
    return forms.find((form) => !passed(form)) ?? forms[0];
  }
}

/** A run's tests, and as failed ones those that are written in files that did not load. */
export function withUnloaded(run: TestRun, codeOf: (file: string) => Code | undefined): Known[] {
  const loaded = new Set(run.tests.map(({ file }) => file));
  const broken = new Map(run.errors.map(({ file, message }) => [file, message]));
  const written = [...broken].filter(([file]) => !loaded.has(file)).flatMap(([file, message]) => {
    const code = codeOf(file);
    return (code ? definitionsOf(code) : []).filter(({ kind }) => kind === "test")
      .map(({ name, line }): Known => {
        const id = `${file}::${name}`;
        return { id, file, name, line, message, outcome: "failed", unloaded: true };
      });
  });
  return [...run.tests, ...written];
}
