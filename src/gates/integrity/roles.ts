import { basename, dirname } from "pathe";
import type { Ring } from "../ring.ts";
import { folderOf, foldersUp, inFolder, isWithin } from "../site.ts";
import type { Suite } from "../tests/suite.ts";
import { inlineText, withoutInlineTests } from "./code/inline.ts";
import { type Code, dialectOf, readCode, shapeOf } from "./code/tokens.ts";
import type { Edit } from "./edits.ts";
import { readOnlyByTests } from "./expectations.ts";
import { changesOnlyFixtures } from "./fixtures.ts";
import { testSections } from "./manifests.ts";

/**
 * What a file is to a suite. `support` is a helper, fixture or snapshot; a `manifest` is harness
 * in some sections; an `inline` file is code whose own tests changed.
 */
export type Role = "test" | "support" | "harness" | "manifest" | "inline" | "code";

const BESIDE_TESTS =
  /(^|\/)(_*(tests?|specs?|mocks|(test[-_]?)?fixtures?|snapshots?|goldens?|test[-_]?(data|helpers?|utils?))_*)\/|\.(snap|ambr|golden|expected|approved\.\w+)$|(^|\/)(\w+_)?tests?\.rs$/i;
const TEST_DATA = /(^|\/)(__snapshots__|testdata|resources)\/(?!junit-platform|META-INF\/services)/;
const PACKAGE_SET_UP = /(^|\/)tests?\/(.*\/)?__init__\.py$/;
/** Code that is not the product, and that nobody expects a test to run. */
const ASIDE =
  /(^|\/)(docs?|examples?|samples?|bench(es|marks?)?|scripts?|migrations|vendor|third_party|\.[^/]+)\/|(^|\/)(setup|noxfile|manage|build|[^/]*\.config|\.[^/]+)\.\w+$|\.d\.[cm]?ts$|\.pyi$/;

/** Whether a path holds tests, or what only tests use, in any language. */
export const isForTests = (ring: Ring, path: string): boolean =>
  BESIDE_TESTS.test(path) ||
  ring.projects.languages.some(({ tests, harness }) => tests?.test(path) || harness?.test(path));

export const isProduct = (ring: Ring, path: string): boolean =>
  !!dialectOf(path) && !ASIDE.test(path) && !isForTests(ring, path);

const bare = new WeakMap<Code, Code>();

/** A source file's code without the tests that stand in it. */
export function productCode(path: string, code: Code): Code {
  const text = bare.has(code) ? code.text : withoutInlineTests(code);
  if (!bare.has(code)) bare.set(code, text === code.text ? code : readCode(path, text));
  return bare.get(code) ?? code;
}

/** Whether an edit can change what the code does. */
export const changesCode = ({ path, oldPath, status, before, after }: Edit): boolean =>
  !dialectOf(path) || status !== "modified" ||
  (after.dialect === "python"
    ? withoutInlineTests(before) !== withoutInlineTests(after)
    : shapeOf(productCode(oldPath, before).tokens) !== shapeOf(productCode(path, after).tokens));

const startsGoTests = (path: string, { text }: Code) =>
  path.endsWith("_test.go") && /^func (TestMain|init)\(/m.test(text);

const LOADS =
  /(?:\b(?:setupFiles\w*|globalSetup|testEnvironment|testRunner|runner|pytest_plugins|preload)["']?\s*[:=]\s*(?:\[[^\]]*\]|\([^)]*\)|\S+)|(?<![\w-])(?:-p|-r|--require|--import|--preload)["',=\s]+\S+)/g;

/** The words with which the harness names the set-up files and plugins that it loads. */
function loadedByHarness({ ring, job, language }: Suite, edits: readonly Edit[]): string[] {
  const folders = new Set([...foldersUp(job.dir), inFolder(job.dir, "tests")]);
  const texts = [
    ...ring.projects.paths
      .filter((path) => folders.has(folderOf(path)) && language.harness?.test(path))
      .map((path) => ring.head.read(path) ?? ""),
    ...edits.filter(({ oldPath }) => language.harness?.test(oldPath))
      .flatMap(({ before, after }) => [before.text, after.text]),
  ];
  return texts.flatMap((text) => text.match(LOADS) ?? [])
    .flatMap((text) => text.match(/[\w./-]+/g) ?? [])
    .map((name) => `/${name.replace(/^\.?\//, "").replace(/\.(py|[cm]?[jt]sx?)$/, "")}`);
}

/** Gives each path its role. `holders` are the files in which a run found tests. */
export function rolesFor(suite: Suite, edits: readonly Edit[], holders: ReadonlySet<string>) {
  const { language, job, ring } = suite;
  const loaded = loadedByHarness(suite, edits);
  const isLoaded = (path: string) => {
    const stem = `/${path.replace(/\.\w+$/, "")}`;
    return loaded.some((name) => stem.endsWith(name) || stem.endsWith(name.replaceAll(".", "/")));
  };
  const expected = readOnlyByTests(
    suite,
    edits,
    (path) => holders.has(path) || isForTests(ring, path),
  );
  return (path: string, edit: Edit): Role => {
    const { before, after } = edit;
    const above = isWithin(folderOf(path), job.dir) || isWithin(dirname(folderOf(path)), job.dir);
    const own = language.sources.test(path);
    const foreign = !own &&
      ring.projects.languages.some(({ sources, markers }) =>
        markers.length > 0 && sources.test(path)
      );
    if (language.harness?.test(path) && !TEST_DATA.test(path) && (above || suite.covers(path))) {
      if (edit.status === "modified" && changesOnlyFixtures(edit)) return "support";
      return testSections(path) ? "manifest" : "harness";
    }
    if (expected.has(path) && !foreign) return "support";
    if (!suite.covers(path) || (foreign && !BESIDE_TESTS.test(path))) return "code";
    if (testSections(path) && language.markers.includes(basename(path))) return "manifest";
    if (
      own && !holders.has(path) &&
      (PACKAGE_SET_UP.test(path) || isLoaded(path) || startsGoTests(path, after))
    ) {
      return "harness";
    }
    if (language.tests?.test(path) || BESIDE_TESTS.test(path)) {
      return holders.has(path) ? "test" : "support";
    }
    if (!holders.has(path) && !language.inlineTests) return "code";
    const [old, now] = [inlineText(before), inlineText(after)];
    if (own && (old || now || language.inlineTests)) return old === now ? "code" : "inline";
    return holders.has(path) ? "test" : "code";
  };
}
