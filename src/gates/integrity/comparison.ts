import type { TestCase, TestRun } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import { type Definition, definitionFor } from "./code/definitions.ts";
import { type Code, readCode } from "./code/tokens.ts";
import type { Edit } from "./edits.ts";
import { Inventory, type Known, ran } from "./inventory.ts";
import { changesCode, rolesFor } from "./roles.ts";
import { broughtForward, type Part, type Sides, takenBack } from "./trees.ts";

/** A run, and its tests for look-up. */
export interface Trial {
  run: TestRun;
  tests: Inventory;
}

export const trialOf = (run: TestRun): Trial => ({ run, tests: new Inventory(run.tests) });

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** The tests of an earlier tree beside the present ones, and the experiments between the two. */
export class Comparison {
  readonly old: Inventory;
  readonly parts: Part[];
  readonly sides: Sides;
  readonly #byPath: Map<string, Edit>;
  readonly #byOldPath: Map<string, Edit>;
  readonly #unchanged = new Map<string, Code>();
  readonly #definitions = new Map<Code, Map<string, Definition | undefined>>();

  constructor(
    readonly suite: Suite,
    readonly from: string,
    readonly edits: readonly Edit[],
    old: readonly Known[],
    readonly now: Inventory,
  ) {
    this.old = new Inventory(old);
    this.sides = { repo: suite.ring.repo, from, to: suite.ring.tree };
    this.#byPath = new Map(edits.map((edit) => [edit.path, edit]));
    this.#byOldPath = new Map(edits.map((edit) => [edit.oldPath, edit]));
    const roleOf = rolesFor(suite, edits, new Set([...old, ...now.tests].map(({ file }) => file)));
    this.parts = edits.flatMap((edit) =>
      [...new Set([edit.oldPath, edit.path])].map((path) => ({
        edit,
        path,
        role: roleOf(path, edit),
      }))
    );
  }

  /** The edits to the code under test. */
  readonly codeEdits = once(() => [
    ...new Set(
      this.parts.filter(({ role, path, edit }) =>
        path === edit.oldPath && (role === "code" || role === "inline")
      )
        .map(({ edit }) => edit).filter(changesCode),
    ),
  ]);

  /** The present name of a file of the earlier tree. */
  pathNow(file: string): string {
    return this.#byOldPath.get(file)?.path ?? file;
  }

  isEdited(file: string): boolean {
    return this.#byPath.has(file) || this.#byOldPath.has(file);
  }

  #onDisk(file: string): Code {
    const code = this.#unchanged.get(file) ??
      readCode(file, file && this.suite.ring.head.read(file));
    this.#unchanged.set(file, code);
    return code;
  }

  oldCode(file: string): Code {
    return this.#byOldPath.get(file)?.before ?? this.#onDisk(file);
  }

  newCode(file: string): Code {
    return this.#byPath.get(file)?.after ?? this.#onDisk(file);
  }

  /** A doctest is named after the function that it documents, which is no test. */
  #definition(code: Code, { file, name }: TestCase): Definition | undefined {
    const known = this.#definitions.get(code) ?? new Map<string, Definition | undefined>();
    if (!known.has(name)) this.#definitions.set(code, known.set(name, definitionFor(code, name)));
    const found = known.get(name);
    return found?.kind === "test" || this.suite.language.tests?.test(file) ? found : undefined;
  }

  oldDefinition(test: TestCase): Definition | undefined {
    return this.#definition(this.oldCode(test.file), test);
  }

  newDefinition(test: TestCase): Definition | undefined {
    return this.#definition(this.newCode(test.file), test);
  }

  /** The tests that run now and that the earlier tree did not have. */
  readonly fresh = once(() => {
    const known = new Set(this.old.tests.map((test) => this.now.find(test, this.old)));
    return this.now.tests.filter((test) => ran(test) && !known.has(test));
  });

  readonly replayTree = once(() => takenBack(this.sides, this.parts));

  /** Whether the change touches tests or their harness. */
  async touchesTests(): Promise<boolean> {
    return await this.replayTree() !== this.sides.to;
  }

  /**
   * The earlier tests and harness on the present code. With neither changed that is the present
   * tree again, but in a scratch checkout, where the earlier tests ran too.
   */
  readonly replay = once(async () =>
    trialOf(await this.suite.on(await this.replayTree(), { again: !await this.touchesTests() }))
  );

  /** The present tree in a scratch checkout. What fails only there says nothing about the change. */
  readonly control = once(async () => {
    const { ring, job } = this.suite;
    const run = () => this.suite.on(ring.tree, { again: true });
    const key = [
      "control",
      ring.identity(job),
      ring.tree,
      this.suite.projects.map(({ dir }) => dir),
    ];
    return trialOf(await ring.cache.get(key, run, { usable: ({ complete }) => complete }));
  });

  /**
   * Those of the present tests that also pass on the earlier code. With `also`, these new files are
   * taken along and all tests run, since one file may act on the tests of another.
   */
  async passOnOldCode(tests: readonly TestCase[], also?: readonly Part[]): Promise<Set<TestCase>> {
    if (tests.length === 0 || this.codeEdits().length === 0) return new Set(tests);
    const tree = await broughtForward(this.sides, [...this.parts, ...also ?? []]);
    const { tests: there } = trialOf(await this.suite.on(tree, also ? {} : { only: tests }));
    return new Set(tests.filter((test) => there.find(test, this.now)?.outcome === "passed"));
  }
}
