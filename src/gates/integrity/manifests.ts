import { basename } from "pathe";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { parseJsonc } from "../../config/jsonc.ts";

type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The data of a JSON or TOML file, or `undefined` if it is neither or is malformed. */
export function dataOf(path: string, text: string): Table | undefined {
  try {
    const data = path.endsWith(".toml") ? parseToml(text) : parseJsonc(text, path);
    return isTable(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Dotted keys, or patterns for the blocks of a file that is not read as data. */
export type Sections = readonly (string | RegExp)[];

const valueAt = (data: unknown, keys: readonly string[]) =>
  keys.reduce((value, key) => isTable(value) ? value[key] : undefined, data);

function put(data: Table, [key = "", ...rest]: readonly string[], value: unknown): void {
  const inner = data[key];
  if (rest.length > 0) put(isTable(inner) ? inner : data[key] = {}, rest, value);
  else if (value === undefined) delete data[key];
  else data[key] = value;
}

function withBlocks(text: string, source: string, pattern: RegExp): string {
  const wanted = [...source.match(pattern) ?? []];
  return text.replace(pattern, () => wanted.shift() ?? "");
}

/** A manifest with the given sections as `source` has them. All else stays as it is. */
export function withSections(path: string, text: string, source: string, sections: Sections) {
  const patterns = sections.filter((section) => typeof section !== "string");
  if (patterns.length > 0) return patterns.reduce((now, one) => withBlocks(now, source, one), text);
  const [data, other] = [dataOf(path, text), dataOf(path, source)];
  if (!data || !other) return source;
  const differing = sections.map((section) => String(section).split(".")).filter((keys) =>
    JSON.stringify(valueAt(data, keys)) !== JSON.stringify(valueAt(other, keys))
  );
  if (differing.length === 0) return text;
  for (const keys of differing) put(data, keys, valueAt(other, keys));
  return path.endsWith(".toml") ? toToml(data) : JSON.stringify(data, null, 2);
}

export const iniSection = (name: string): RegExp =>
  new RegExp(String.raw`^\[${name}[^\]\n]*\].*\n(?:(?!\[).*\n?)*?(?=^\[|(?![^]))`, "gm");

export const mavenPlugin = (name: string): RegExp =>
  new RegExp(`<plugin>(?:(?!</plugin>)[^]){0,300}?${name}[^]*?</plugin>`, "g");

const DENO = ["test", "tasks", "exclude"];
const GRADLE = [/^(?:test|tasks\b.*\b[tT]est\b.*?)\s*\{(?:.*\}\s*$|[^]*?^\})/gm];

/** What decides how tests run, in the files that also say what the code is and needs. */
const TEST_SECTIONS: Record<string, Sections> = {
  "package.json": ["scripts.test", "scripts.pretest", "jest", "vitest", "mocha", "ava", "babel"],
  "deno.json": DENO,
  "deno.jsonc": DENO,
  "pyproject.toml": ["tool.pytest"],
  "setup.cfg": [iniSection("tool:pytest")],
  "go.mod": [/^ignore\b.*/gm],
  "Cargo.toml": [
    ...["test", "package.autotests", "lib.test", "lib.doctest", "lib.harness", "profile.test"],
    ...["profile.dev", "workspace.default-members"],
  ],
  "pom.xml": [
    mavenPlugin("maven-(?:surefire|failsafe)-plugin"),
    /<(skipTests|maven\.test\.[\w.]+|surefire\.\w+|test|(?:excludedG|g)roups|argLine)>.*?<\/\1>/g,
    /<(testSourceDirectory|testExcludes|testIncludes)>[^]*?<\/\1>/g,
  ],
  "build.gradle": GRADLE,
  "build.gradle.kts": GRADLE,
};

export const testSections = (path: string): Sections | undefined =>
  Object.hasOwn(TEST_SECTIONS, basename(path)) ? TEST_SECTIONS[basename(path)] : undefined;
