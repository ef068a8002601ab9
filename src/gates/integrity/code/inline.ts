import { definitionsOf, itemEnd, itemStart } from "./definitions.ts";
import { type Code, replaced, type Replacement, shapeOf, textAt } from "./tokens.ts";

/** A part of a source file that is a test. */
interface Region {
  start: number;
  end: number;
  /** Names the place, so that it is found in another version of the file. */
  key: string;
  /** Test items can be added to the module of this name. Documentation needs its item. */
  module?: string;
}

function rustItems(code: Code): Region[] {
  const all = definitionsOf(code);
  const regions: Region[] = [];
  for (const { start, end, name, scope, kind, tokens } of all) {
    const head = shapeOf(tokens.slice(0, tokens.findIndex(({ text }) => /^[{;]$/.test(text))));
    const module = / mod$|^mod$/.test(head) && (/^tests?$/.test(name) || forTests(head));
    if (kind === "test" || module) {
      regions.push({ start, end, key: [...scope, name].join(), module: scope.join() });
    }
  }
  for (let at = 0; at < code.tokens.length; at = Math.max(at, code.partner.get(at) ?? 0) + 1) {
    if (textAt(code, at) !== "#" || textAt(code, at + 2) !== "cfg") continue;
    if (!forTests(shapeOf(code.tokens.slice(at, code.partner.get(at + 1) ?? at)))) continue;
    const last = itemEnd(code, at);
    const start = code.tokens[itemStart(code, at)]?.start ?? 0;
    const end = code.tokens[textAt(code, last + 1) === ";" ? last + 1 : last]?.end ?? start;
    if (!regions.some((region) => region.start === start)) {
      regions.push({ start, end, key: code.text.slice(start, end), module: "" });
    }
  }
  let done = 0;
  return regions.sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => start >= done && (done = end));
}

const forTests = (attribute: string) => /\bcfg (all )?test\b/.test(attribute);

/** Tells apart places that would have one name. */
function numbered(regions: Region[]): Region[] {
  const copies = new Map<string, number>();
  return regions.map((region) => {
    copies.set(region.key, (copies.get(region.key) ?? 0) + 1);
    return { ...region, key: `${region.key} ${copies.get(region.key)}` };
  });
}

/** The documentation of each item, empty where it has none, and that of the file. */
function rustDocs(code: Code): Region[] {
  const blocks = new Map<number, { start: number; end: number }>();
  let next = 0;
  for (const { text, start, end } of code.comments) {
    while ((code.tokens[next]?.start ?? Infinity) < start) next++;
    if (!/^\/\/[/!]/.test(text)) continue;
    const at = text[2] === "!" && next === 0 ? -1 : code.tokens[next]?.start ?? 0;
    blocks.set(at, { start: blocks.get(at)?.start ?? start, end: end + 1 });
  }
  const items = definitionsOf(code).map(({ name, start }) => ({ key: `doc ${name}`, at: start }));
  return numbered([{ key: "doc", at: -1 }, ...items].map(({ key, at }) => ({
    key,
    ...blocks.get(at) ?? { start: Math.max(at, 0), end: Math.max(at, 0) },
  })));
}

function docstrings(code: Code): Region[] {
  const own = code.tokens[0]?.kind === "string" ? [{ ...code.tokens[0], key: "" }] : [];
  return numbered([
    ...own,
    ...definitionsOf(code).flatMap(({ name, scope, tokens }) => {
      const text = tokens.find((token, at) =>
        token.kind === "string" && tokens[at - 1]?.text === ":" &&
        token.line > (tokens[at - 1]?.line ?? 0)
      );
      return text ? { start: text.start, end: text.end, key: [...scope, name].join() } : [];
    }),
  ]);
}

const vitestBlocks = (code: Code): Region[] =>
  code.tokens.flatMap(({ text, start }, at) =>
    text === "if" && shapeOf(code.tokens.slice(at + 1, at + 8)) === "import . meta . vitest"
      ? { start, end: code.tokens[itemEnd(code, at)]?.end ?? start, key: "vitest", module: "" }
      : []
  );

function regionsOf(code: Code): Region[] {
  if (code.dialect === "python") return docstrings(code);
  if (code.dialect === "rust") return [...rustItems(code), ...rustDocs(code)];
  return code.dialect === "script" ? vitestBlocks(code) : [];
}

const textOf = (code: Code, { start, end }: Region) => code.text.slice(start, end);
const holdsTest = (code: Code, region: Region) =>
  region.module !== undefined ||
  textOf(code, region).includes(code.dialect === "rust" ? "```" : ">>>");

/** The parts of a source file that are tests: Rust's test items, doctests, Vitest's blocks. */
export const inlineTests = (code: Code): Region[] =>
  /#\[|```|>>>|import\.meta\.vitest/.test(code.text)
    ? regionsOf(code).filter((region) => holdsTest(code, region))
    : [];

export const inlineText = (code: Code): string =>
  inlineTests(code).map((region) => textOf(code, region)).join("\n");

/** The file with its tests blanked out. Every line keeps its number. */
export const withoutInlineTests = (code: Code): string =>
  replaced(
    code.text,
    inlineTests(code).map((region) => ({
      ...region,
      text: textOf(code, region).replace(/[^\n]+/g, ""),
    })),
  );

/** The code of one version of a file, with the tests of another. */
export function withTestsOf(code: Code, tests: Code): string {
  const wanted = new Map(regionsOf(tests).map((region) => [region.key, region]));
  const parts: Replacement[] = [];
  for (const region of regionsOf(code)) {
    const other = wanted.get(region.key);
    wanted.delete(region.key);
    if (other ? holdsTest(tests, other) || holdsTest(code, region) : region.module !== undefined) {
      parts.push({ ...region, text: other ? textOf(tests, other) : "" });
    }
  }
  const all = new Map(definitionsOf(code).map((one) => [[...one.scope, one.name].join(), one]));
  for (const region of wanted.values()) {
    if (region.module === undefined) continue;
    // An item that only lost its test attribute is still there, under the same name.
    const same = all.get(region.key);
    const at = region.module ? (all.get(region.module)?.end ?? 0) - 1 : code.text.length;
    const text = `\n${textOf(tests, region)}\n`;
    if (same || at >= 0) parts.push({ start: same?.start ?? at, end: same?.end ?? at, text });
  }
  return replaced(code.text, parts);
}
