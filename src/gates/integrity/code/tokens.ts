export type Dialect = "python" | "script" | "go" | "rust" | "java";

export interface Token {
  kind: "comment" | "string" | "number" | "word" | "mark";
  text: string;
  start: number;
  end: number;
  line: number;
}

/** A source file, read just far enough to tell code from text and to match brackets. */
export interface Code {
  dialect: Dialect;
  text: string;
  /** Without the comments. */
  tokens: Token[];
  comments: Token[];
  /** For the index of a bracket, that of its partner. */
  partner: Map<number, number>;
}

/** A longer file is not written by hand, and is read as if it were empty. */
export const MAX_CODE_LENGTH = 2_000_000;

const EXTENSIONS: [Dialect, RegExp][] = [
  ["python", /\.pyi?$/],
  ["script", /\.([cm]?[jt]sx?|vue|svelte|astro)$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.(java|kts?|groovy|gradle|swift)$/],
];

export const dialectOf = (path: string): Dialect | undefined =>
  EXTENSIONS.find(([, extension]) => extension.test(path))?.[0];

// Every closing quote is optional, so that a file with an open one is still read in linear time.
const SLASHES = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const QUOTED = /"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?/.source;
const TRIPLE = /"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)/.source;
const STRINGS: Record<Dialect, string> = {
  python: `[rRbBfFuUtT]{0,2}(?:${TRIPLE}|${QUOTED})`,
  script: `${QUOTED}|${/`(?:\\[^]|[^`\\])*`?/.source}`,
  go: `${QUOTED}|${/`[^`]*`?/.source}`,
  rust:
    /[bc]?r(?<fence>#*)"[^]*?(?:"\k<fence>|$)|[bc]?"(?:\\[^]|[^"\\])*"?|b?'(?:\\.[^'\n]{0,8}|[^'\\\n]{1,2}?)'/
      .source,
  java: `${TRIPLE}|${QUOTED}`,
};
const PATTERN = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){1,400}\/[a-z]*/y;

const scannerOf = (dialect: Dialect) =>
  new RegExp(
    [
      `(?<comment>${dialect === "python" ? "#.*" : SLASHES.source})`,
      `(?<string>${STRINGS[dialect]})`,
      String.raw`(?<number>\d\w*(?:\.\d\w*)?)`,
      String.raw`(?<word>[A-Za-z_$\u00aa-\ufefe][\w$\u00aa-\ufefe]*)`,
      String.raw`[=!]==?|[<>]=|[-=]>|::|&&|\|\||\S`,
    ].join("|"),
    "g",
  );

const KINDS = ["comment", "string", "number", "word"] as const;
const OPENER: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** In JavaScript a slash starts a pattern wherever a value is due. */
const valueIsDue = (last: Token | undefined) =>
  !last || last.text === "return" || (last.kind === "mark" && !/[)\]}<]/.test(last.text));

export function readCode(path: string, source = ""): Code {
  const dialect = dialectOf(path) ?? "java";
  const text = source.length > MAX_CODE_LENGTH ? "" : source;
  const code: Code = { dialect, text, tokens: [], comments: [], partner: new Map() };
  const { tokens, partner } = code;
  const scanner = scannerOf(dialect);
  const open: number[] = [];
  let [line, counted] = [1, 0];
  for (let found; (found = scanner.exec(text));) {
    const { index: start, groups } = found;
    let kind: Token["kind"] = KINDS.find((name) => groups?.[name] !== undefined) ?? "mark";
    if (dialect === "script" && found[0] === "/" && valueIsDue(tokens.at(-1))) {
      PATTERN.lastIndex = start;
      if (PATTERN.test(text)) [kind, scanner.lastIndex] = ["string", PATTERN.lastIndex];
    }
    for (; counted < start; counted++) if (text.charCodeAt(counted) === 10) line++;
    const end = scanner.lastIndex;
    const token = { kind, text: text.slice(start, end), start, end, line };
    if (kind === "mark" && "([{".includes(token.text)) open.push(tokens.length);
    else if (kind === "mark" && token.text in OPENER) {
      const at = open.at(-1) ?? -1;
      if (tokens[at]?.text === OPENER[token.text]) {
        partner.set(at, tokens.length).set(tokens.length, at);
        open.pop();
      }
    }
    (kind === "comment" ? code.comments : tokens).push(token);
  }
  return code;
}

export const textAt = ({ tokens }: Code, at: number): string => tokens[at]?.text ?? "";

/** A string's content, whichever quotes it has. */
export const contentOf = ({ text }: Token): string =>
  text.replace(/^\w*#*("""|'''|["'`])/, "").replace(/("""|'''|["'`])#*$/, "")
    .replace(/\\(["'])/g, "$1");

/** The strings and numbers among tokens. A string keeps one opening quote, a number its sign. */
export const literalsOf = (tokens: readonly Token[]): string[] =>
  tokens.flatMap((token, at) => {
    if (token.kind === "string") return `"${contentOf(token)}`;
    if (token.kind !== "number") return [];
    const signed = tokens[at - 1]?.text === "-" && tokens[at - 1]?.end === token.start;
    return (signed ? "-" : "") + token.text.replaceAll("_", "");
  });

/** Tokens as one text that no formatter changes. */
export const shapeOf = (tokens: readonly Token[]): string =>
  tokens.filter(({ kind, text }) => kind !== "mark" || !",;()\\".includes(text))
    .map((token) => token.kind === "string" ? `"${contentOf(token)}"` : token.text).join(" ");

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [];

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** A text with parts replaced. A part that lies inside an earlier one is left out. */
export function replaced(text: string, parts: readonly Replacement[]): string {
  let [result, done] = ["", 0];
  for (const part of parts.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (part.start < done) continue;
    result += text.slice(done, part.start) + part.text;
    done = part.end;
  }
  return result + text.slice(done);
}
