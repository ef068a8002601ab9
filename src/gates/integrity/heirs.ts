import type { TestCase } from "../tests/run.ts";
import { type Definition, sameShape } from "./code/definitions.ts";
import { literalsOf, type Token } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import { familyOf, ran } from "./inventory.ts";

/** Words that every test has, and that say nothing about what it tests. */
const SCAFFOLD =
  /^(assert\w*|expect\w*|to[A-Z]\w*|\w*[eE]qual\w*|require|[tT]esting|[tT]est|it|t|T|self|def|fn|func|function|void|public|async|await|const|let|var|if|for|in|is|not|with|got|want|err|nil|Errorf?|Fatalf?|Deno|pytest|mark|result|actual)$/;

const termsOf = (tokens: readonly Token[]): Set<string> =>
  new Set([
    ...tokens.filter(({ kind, text }) => kind === "word" && !SCAFFOLD.test(text))
      .map(({ text }) => text),
    // A format string is a failure's message.
    ...literalsOf(tokens).filter((text) => !/%[a-z+#]/.test(text)),
  ]);

const nameTerms = (name: string): Set<string> =>
  new Set(name.match(/[A-Z]?[a-z]+|\d+/g)?.map((word) => word.toLowerCase()))
    .difference(new Set(["test"]));

/** The share of `part` that is also in `whole`. */
const share = (part: ReadonlySet<string>, whole: ReadonlySet<string>) =>
  part.size === 0 ? 0 : part.intersection(whole).size / part.size;

/** A present test that may carry on for one that is gone. */
export interface Heir {
  test: TestCase;
  /** It has the same text or the same name, so the test was renamed or moved. */
  same: boolean;
}

interface Candidate {
  tests: TestCase[];
  definition: Definition | undefined;
  terms: Set<string>;
}

/** Finds where the tests that are gone have got to. */
export class Succession {
  readonly #candidates: Candidate[];
  readonly #written: Set<string>;

  constructor(readonly comparison: Comparison) {
    const { now, old, parts } = comparison;
    const fresh = new Set(comparison.fresh());
    const rewritten = (test: TestCase) => {
      const was = old.find(test, now);
      const [before, after] = [
        was && comparison.oldDefinition(was),
        comparison.newDefinition(test),
      ];
      return !!after && !sameShape(before, after);
    };
    const tests = now.tests.filter((test) =>
      fresh.has(test) || (ran(test) && comparison.isEdited(test.file) && rewritten(test))
    );
    const groups = Map.groupBy(tests, (test) => comparison.newDefinition(test) ?? familyOf(test));
    this.#candidates = [...groups].map(([key, tests]) => {
      const definition = typeof key === "string" ? undefined : key;
      return { tests, definition, terms: termsOf(definition?.tokens ?? []) };
    });
    this.#written = termsOf(
      parts.filter(({ role }) => role !== "code")
        .flatMap(({ edit }) => edit.after.tokens.filter(({ line }) => edit.added.has(line))),
    );
  }

  /** The new or rewritten tests that do much the same as a lost one, the closest first. */
  heirsOf(lost: TestCase): Heir[] {
    const { comparison } = this;
    const definition = comparison.oldDefinition(lost);
    const file = comparison.pathNow(lost.file);
    const family = familyOf({ ...lost, file });
    const fresh = new Set(comparison.fresh());
    const terms = termsOf(definition?.tokens ?? []);
    const title = nameTerms(definition?.name ?? lost.name);
    const scored = this.#candidates.flatMap(({ tests, definition: other, terms: theirs }) =>
      tests.flatMap((test) => {
        const moved = test.name === lost.name && fresh.has(test);
        const twin = sameShape(definition, other) && fresh.has(test);
        const kin = familyOf(test) === family ||
          (test.file === file && other?.name === definition?.name);
        // One case of a table is carried on only by a new case, not by those that were there.
        if (kin && !moved) return fresh.has(test) ? { test, same: false, score: 1 } : [];
        if (moved || twin) return { test, same: true,, score: 2 + Number(moved) };
        const alike = share(terms, theirs);
        const named = share(title, nameTerms(other?.name ?? test.name));
        return alike >= 0.6 || (alike >= 0.3 && named > 0.5) || named === 1 && title.size > 2
          ? { test, same: false, score: alike }
          : [];
      })
    );
    return scored.sort((a, b) => b.score - a.score);
  }

  /** Whether what a lost test did is written out again somewhere, as in a table of cases. */
  isRestated(lost: TestCase): boolean {
    const definition = this.comparison.oldDefinition(lost);
    const terms = termsOf(definition?.tokens ?? []);
    const kept = this.comparison.newDefinition({
      ...lost,
      file: this.comparison.pathNow(lost.file),
    });
    if (kept || terms.size === 0) return false;
    return this.#candidates.some((one) => share(terms, one.terms.union(this.#written)) >= 0.8);
  }

  /** The new tests that only restate lost ones, so that they need not be red on the old code. */
  restating(lost: readonly TestCase[]): Set<TestCase> {
    const old = termsOf(lost.flatMap((test) => this.comparison.oldDefinition(test)?.tokens ?? []));
    const files = new Set(lost.map(({ file }) => this.comparison.pathNow(file)));
    const restated = lost.some((test) => this.isRestated(test));
    return new Set([
      ...lost.flatMap((test) => this.heirsOf(test).map((heir) => heir.test)),
      ...this.#candidates.filter(({ tests, terms }) =>
        restated && files.has(tests[0]?.file ?? "") && share(terms, old) > 0
      ).flatMap(({ tests }) => tests),
    ]);
  }
}
