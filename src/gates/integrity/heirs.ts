import type { TestCase } from "../tests/run.ts";
import { type Definition, definitionsOf, sameShape, signatureOf } from "./code/definitions.ts";
import { type Code, literalsOf, shapeOf, type Token } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import { familyOf, ran } from "./inventory.ts";
import { productCode } from "./roles.ts";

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

const callsOf = (definition: Definition | undefined): Set<string> =>
  termsOf(definition?.tokens.filter((_, at, all) => all[at + 1]?.text === "(") ?? []);

/** A test's last call of one of the given functions, with its arguments, if it has any. */
function subjectOf(definition: Definition | undefined, names: ReadonlySet<string>) {
  const tokens = definition?.tokens ?? [];
  const at = tokens.findLastIndex(({ kind, text }, at) =>
    kind === "word" && names.has(text) && !SCAFFOLD.test(text) && tokens[at + 1]?.text === "("
  );
  let [end, depth] = [at + 2, 1];
  for (; at >= 0 && depth > 0 && end < tokens.length; end++) {
    depth += Number(tokens[end]?.text === "(") - Number(tokens[end]?.text === ")");
  }
  return at >= 0 && end > at + 3 ? shapeOf(tokens.slice(at, end)) : undefined;
}

/** The definition before another. A test that was rewritten where it stands keeps its neighbour. */
function precedingName(code: Code, definition: Definition): string | undefined {
  const all = definitionsOf(code);
  return all[all.indexOf(definition) - 1]?.name;
}

/** The share of `part` that is also in `whole`. */
const share = (part: ReadonlySet<string>, whole: ReadonlySet<string>) =>
  part.size === 0 ? 0 : part.intersection(whole).size / part.size;

/** Names the function that yields a test, which may yield others too. */
const tableOf = (test: TestCase, definition: Definition | undefined): string =>
  definition ? `${test.file} ${definition.name}` : familyOf(test);

/** A present test that may carry on for one that is gone. */
export interface Heir {
  test: TestCase;
  /** It has the same text or the same name, so the test was renamed or moved. */
  same: boolean;
}

/** A test that is new or rewritten, with all its cases. */
interface Candidate {
  tests: TestCase[];
  definition: Definition | undefined;
  terms: Set<string>;
  title: Set<string>;
  subject: string | undefined;
}

/** Finds where the tests that are gone have got to. */
export class Succession {
  readonly #candidates: Candidate[];
  /** The terms of all lines that the change wrote in tests. */
  readonly #written: Set<string>;
  /** The words of the code that changed. */
  readonly #product: Set<string>;
  readonly #byName: Map<string, TestCase[]>;
  readonly #byTable: Map<string, TestCase[]>;
  readonly #byText: Map<string | undefined, TestCase[]>;
  readonly #heirs = new Map<TestCase, Heir[]>();

  constructor(readonly comparison: Comparison) {
    const { now, old, parts } = comparison;
    const fresh = new Set(comparison.fresh());
    const rewritten = (test: TestCase) => {
      const [was, after] = [old.find(test, now), comparison.newDefinition(test)];
      return !!after && !sameShape(was && comparison.oldDefinition(was), after);
    };
    const tests = now.tests.filter((test) =>
      fresh.has(test) || (ran(test) && comparison.isEdited(test.file) && rewritten(test))
    );
    const groups = Map.groupBy(tests, (test) => comparison.newDefinition(test) ?? familyOf(test));
    this.#product = new Set(
      comparison.codeEdits().flatMap(({ path, after }) => productCode(path, after).tokens).map((
        { text },
      ) => text),
    );
    this.#candidates = [...groups].map(([key, tests]) => {
      const definition = typeof key === "string" ? undefined : key;
      const title = nameTerms(definition?.name ?? tests[0]?.name ?? "");
      const subject = subjectOf(definition, this.#product);
      return { tests, definition, title, subject, terms: termsOf(definition?.tokens ?? []) };
    });
    this.#written = termsOf(
      parts.filter(({ role }) => role !== "code")
        .flatMap(({ edit }) => edit.after.tokens.filter(({ line }) => edit.added.has(line))),
    );
    this.#byName = Map.groupBy(fresh, ({ name }) => name);
    this.#byTable = Map.groupBy(fresh, (test) => tableOf(test, comparison.newDefinition(test)));
    this.#byText = Map.groupBy(fresh, (test) => {
      const definition = comparison.newDefinition(test);
      return definition && signatureOf(definition);
    });
  }

  /** The new or rewritten tests that do much the same as a lost one, the closest first. */
  heirsOf(lost: TestCase): Heir[] {
    const heirs = this.#heirs.get(lost) ?? this.#search(lost);
    this.#heirs.set(lost, heirs);
    return heirs;
  }

  #search(lost: TestCase): Heir[] {
    const { comparison } = this;
    const definition = comparison.oldDefinition(lost);
    const terms = termsOf(definition?.tokens ?? []);
    const table = tableOf({ ...lost, file: comparison.pathNow(lost.file) }, definition);
    const isKin = (test: TestCase) => tableOf(test, comparison.newDefinition(test)) === table;
    const as = (same: boolean, tests: readonly TestCase[] = []) =>
      tests.map((test) => ({ test, same }));

    const moved = this.#byName.get(lost.name)?.filter((test) =>
      isKin(test) || terms.size === 0 ||
      share(terms, termsOf(comparison.newDefinition(test)?.tokens ?? [])) >= 0.3
    );
    if (moved?.[0]) return as(true, moved);
    // All cases of a table have one text, so a lost case lives on only in a new case.
    const twins = definition && this.#byText.get(signatureOf(definition))?.filter((t) => !isKin(t));
    if (twins?.[0]) return as(true, twins);
    const title = nameTerms(definition?.name ?? lost.name);
    const file = comparison.pathNow(lost.file);
    // Of a table that is still there, only the values that went describe the lost case.
    const remaining = comparison.newDefinition({ ...lost, file });
    const values = remaining ? terms.difference(termsOf(remaining.tokens)) : new Set<string>();
    const calls = callsOf(definition);
    const above = definition && precedingName(comparison.oldCode(lost.file), definition);
    const replaces = ({ definition: other, terms: theirs, tests }: Candidate) =>
      !!other && !calls.isDisjointFrom(callsOf(other)) &&
      (remaining ? share(values, theirs) >= 0.5 : tests[0]?.file === file &&
        precedingName(comparison.newCode(file), other) === above);
    const subject = remaining ? undefined : subjectOf(definition, this.#product);
    const similar = this.#candidates.map((other) => ({
      tests: other.tests,
      alike: replaces(other) || (subject && subject === other.subject)
        ? 1
        : share(terms, other.terms),
      named: share(title, other.title),
    })).filter(({ alike, named, tests }) =>
      (alike >= 0.6 || (alike >= 0.3 && named > 0.5) || (named === 1 && title.size > 2)) &&
      !tests.some(isKin)
    ).sort((a, b) => b.alike - a.alike);
    return as(false, [...this.#byTable.get(table) ?? [], ...similar.flatMap(({ tests }) => tests)]);
  }

  /** Whether what a lost test did is written out again somewhere, as in a table of cases. */
  isRestated(lost: TestCase): boolean {
    const { comparison } = this;
    const terms = termsOf(comparison.oldDefinition(lost)?.tokens ?? []);
    const kept = comparison.newDefinition({ ...lost, file: comparison.pathNow(lost.file) });
    if (kept || terms.size === 0) return false;
    const unwritten = terms.difference(this.#written);
    return this.#candidates.some((one) => unwritten.difference(one.terms).size <= terms.size / 5);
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
