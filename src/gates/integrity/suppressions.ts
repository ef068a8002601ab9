import { type Code, shapeOf, textAt } from "./code/tokens.ts";

/** A comment or an attribute that switches a check off. */
export interface Suppression {
  text: string;
  start: number;
  end: number;
  line: number;
  /** The rules that it names. */
  rules: string[];
  /** It switches off every rule of a tool that could have been told one. */
  blanket: boolean;
  /** It reaches past its own statement. */
  wide: boolean;
  /** The names of the tools that obey it. */
  tools: RegExp;
}

interface Kind {
  /** Its groups are `rules` and `wide`. */
  pattern: RegExp;
  tools: RegExp;
  /** It has no way to name a rule, so naming none does not make it a blanket. */
  plain?: true;
}

const NONE = /^$/;
const LIST = String.raw`(?<rules>[\w@/.-]+(?:\s*,\s*[\w@/.-]+)*)`;
const kind = (source: string, tools: RegExp): Kind => ({ pattern: new RegExp(source, "i"), tools });
const plain = (source: string, tools = NONE): Kind => ({ ...kind(source, tools), plain: true });
const LEAD = String.raw`^\/[/*]+\s*`;

const COMMENTS: Kind[] = [
  kind(
    String
      .raw`#\s*(?<wide>(?:ruff|flake8)\s*:\s*)?noqa\b(?:\s*:\s*(?<rules>[A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?`,
    /^ruff$/,
  ),
  kind(String.raw`#\s*ruff\s*:\s*(?:file-)?(?:disable|ignore)\[${LIST}`, /^ruff$/),
  kind(String.raw`#\s*(?:type|pyright|ty)\s*:\s*ignore\b(?:\[\s*${LIST})?`, /^(mypy|pyright)$/),
  kind(
    String.raw`#\s*(?<wide>mypy):\s*(?:ignore[-_]errors|disable[-_]error[-_]code\W+${LIST})`,
    /^mypy$/,
  ),
  kind(String.raw`#\s*pyright:\s*(?<rules>basic|report\w+(?=\s*=\s*(?:false|none)))`, /^pyright$/),
  kind(String.raw`#\s*(?<wide>pylint):\s*(?:skip-file|disable(?:-next)?\s*=\s*${LIST})`, NONE),
  kind(
    String
      .raw`${LEAD}(?:es|ox)lint-(?:disable-(?:next-)?line|(?<wide>disable))(?![\w-])(?:\s+(?!--)${LIST})?`,
    /^(eslint|oxlint)$/,
  ),
  kind(String.raw`^\/\*\s*eslint\s+["']?(?<rules>[\w@/-]+)["']?\s*:\s*\W*(?:off|0)`, /^eslint$/),
  kind(
    String.raw`${LEAD}deno-lint-ignore(?<wide>-file)?(?:\s+(?<rules>\w[\w-]*(?: \w[\w-]*)*))?`,
    /^deno-lint$/,
  ),
  kind(
    String.raw`${LEAD}biome-ignore(?<wide>-all|-start)?\s+lint(?:\/(?<rules>[\w/]+))?`,
    /^biome$/,
  ),
  kind(String.raw`${LEAD}@ts-(?<wide>nocheck)`, /^(tsc|deno-check)$/),
  plain(String.raw`${LEAD}@ts-(?:ignore|expect-error)`, /^(tsc|deno-check)$/),
  kind(String.raw`^\/\/\s*nolint\b(?::\s*${LIST})?`, /^golangci/),
  kind(String.raw`^\/\/lint:(?:file-)?ignore\s+${LIST}`, /^golangci/),
  kind(
    String.raw`${LEAD}(?<wide>checkstyle)[:.\s]\s*off\b(?::?\s+(?<rules>[A-Z]\w+))?`,
    /^checkstyle$/,
  ),
  kind(
    String.raw`${LEAD}swiftlint:disable(?::\w+|(?<wide>))\s+(?<rules>\w+(?: \w+)*)`,
    /^swiftlint$/,
  ),
  plain(String.raw`^\W+(?:nosec|nosemgrep|NOSONAR|NOPMD)\b|gitleaks:allow`, /^(semgrep|gitleaks)$/),
  plain(
    String
      .raw`pragma:? *no *cover|${LEAD}(?:(?:istanbul|[cv]8) ignore|node:coverage (?:dis|ig)|deno-coverage-ignore)`,
  ),
  plain(String.raw`pragma: no mutate|${LEAD}Stryker disable`),
];

const EVERYTHING = /^(all|warnings|clippy::all|checkstyle(:all)?)$/i;
const coversAll = (rules: readonly string[]) => rules.some((rule) => EVERYTHING.test(rule));

function inComments(code: Code): Suppression[] {
  const firstCode = code.tokens[0]?.line ?? Infinity;
  return code.comments.flatMap(({ text, start, end, line }) =>
    COMMENTS.flatMap(({ pattern, tools, plain }) => {
      const found = pattern.exec(text.slice(0, 500));
      if (!found) return [];
      const rules = found.groups?.rules?.split(/[\s,]+/) ?? [];
      // Above all code, these two speak for the whole file.
      const heads = line < firstCode && /type\s*:|nolint/.test(found[0]);
      const wide = heads || found.groups?.wide !== undefined;
      const blanket = !plain && (rules.length === 0 || coversAll(rules));
      return { text: found[0].replace(/^\W+/, ""), start, end, line, rules, blanket, wide, tools };
    })
  );
}

/** Rust's `#[allow(...)]` and its kin, and Java's `@SuppressWarnings(...)`. */
function inAttributes(code: Code): Suppression[] {
  return code.tokens.flatMap(({ text, start, line }, at) => {
    const java = text === "@" && textAt(code, at + 1) === "SuppressWarnings";
    if (!java && (text !== "#" || code.dialect !== "rust")) return [];
    const open = at + (java || textAt(code, at + 1) === "!" ? 2 : 1);
    const close = code.partner.get(open) ?? open;
    const inside = shapeOf(code.tokens.slice(open + 1, close)).replaceAll(" :: ", "::");
    const named = java
      ? inside
      : /(?:^|^cfg_attr .*?)\b(?:allow|expect) (.*?)(?: reason =.*)?$|(mutants::skip|coverage off)/
        .exec(inside)?.slice(1).find(Boolean);
    if (!named) return [];
    const rules = named.match(/[\w:.-]+/g)?.filter((rule) => rule !== "value") ?? [];
    const end = code.tokens[close]?.end ?? start;
    const tools = java ? /^checkstyle$/ : /^clippy$/;
    const whole = code.text.slice(start, end);
    return { text: whole, start, end, line, rules, blanket: coversAll(rules), wide: true, tools };
  });
}

export const suppressionsIn = (code: Code): Suppression[] => [
  ...inComments(code),
  ...inAttributes(code),
];
