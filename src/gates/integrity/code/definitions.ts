import { type Code, contentOf, shapeOf, textAt, type Token, wordsIn } from "./tokens.ts";

/** A function, class or module; in JavaScript, a call that has a title and a function. */
export interface Definition {
  name: string;
  /** The names of the definitions around it, outermost first. */
  scope: string[];
  kind: "test" | "function" | "group";
  /** Offsets in the text, with its decorators or attributes. */
  start: number;
  end: number;
  line: number;
  /** All its tokens but its name. */
  tokens: Token[];
}

/** Indexes of tokens. */
interface Span {
  first: number;
  name: number;
  last: number;
  kind: Definition["kind"];
}

/** The index of the last token of the bracketed group at an index, or that index. */
const past = (code: Code, at: number) => Math.max(at, code.partner.get(at) ?? at);

function pythonSpans(code: Code): Span[] {
  const { tokens, text } = code;
  const spans: Span[] = [];
  const open: { span: Span; indent: number }[] = [];
  let decorated: number | undefined;
  for (let at = 0; at < tokens.length; at = past(code, at) + 1) {
    const [token, last] = [tokens[at] as Token, tokens[at - 1]];
    const gap = text.slice(last?.end ?? 0, token.start);
    if (last && (last.text === "\\" || !gap.includes("\n"))) continue;
    const indent = gap.length - gap.lastIndexOf("\n") - 1;
    for (let top; (top = open.at(-1)) && top.indent >= indent; open.pop()) top.span.last = at - 1;
    const first = decorated ?? at;
    decorated = token.text === "@" ? first : undefined;
    const keyword = token.text === "async" ? at + 1 : at;
    if (!/^(def|class)$/.test(textAt(code, keyword))) continue;
    const isTest = textAt(code, keyword + 1).startsWith("test");
    const kind = textAt(code, keyword) === "class" ? "group" : isTest ? "test" : "function";
    const span: Span = { first, name: keyword + 1, last: tokens.length - 1, kind };
    spans.push(span);
    open.push({ span, indent });
  }
  return spans;
}

/** Where the item that holds a token begins: after the last one's end. */
export function itemStart(code: Code, at: number): number {
  let first = at;
  while (first > 0 && !/^[;{}]$/.test(textAt(code, first - 1))) {
    const opener = Math.min(first - 1, code.partner.get(first - 1) ?? first);
    if (textAt(code, opener - 1) === "!" && textAt(code, opener - 2) === "#") break;
    first = opener;
  }
  return first;
}

/** Where the item that goes on at a token ends: at its semicolon, or with its block. */
export function itemEnd(code: Code, from: number): number {
  let at = from;
  while (at < code.tokens.length - 1 && !/^[;{}]$/.test(textAt(code, at))) at = past(code, at) + 1;
  return Math.min(past(code, at), code.tokens.length - 1);
}

function nameAt(code: Code, at: number): { name: number; group: boolean } | undefined {
  const [word, next] = [textAt(code, at), textAt(code, at + 1)];
  if (code.dialect === "go") {
    const atMargin = (code.text[(code.tokens[at]?.start ?? 0) - 1] ?? "\n") === "\n";
    const name = next === "(" ? past(code, at + 1) + 1 : at + 1;
    return word === "func" && atMargin ? { name, group: false } : undefined;
  }
  if (/^(mod|class|interface|enum|record|struct|trait)$/.test(word)) {
    return textAt(code, at - 1) === "." ? undefined : { name: at + 1, group: true };
  }
  if (/^(fn|fun|func)$/.test(word)) return { name: at + 1, group: false };
  const isMethod = code.dialect === "java" && textAt(code, at + 2) === "(" &&
    (code.tokens[at]?.kind === "word" || word === ">" || word === "]") &&
    !/^(new|else|return)$/.test(word) && /^(\{|throws)$/.test(textAt(code, past(code, at + 2) + 1));
  return isMethod ? { name: at + 1, group: false } : undefined;
}

function bracedSpans(code: Code): Span[] {
  return code.tokens.flatMap((_, at): Span | [] => {
    const found = nameAt(code, at);
    if (!found || code.tokens[found.name]?.kind !== "word") return [];
    const first = code.dialect === "go" ? at : itemStart(code, at);
    const marked = code.dialect === "go"
      ? /^(Test|Example|Fuzz)/.test(textAt(code, found.name))
      : /[@[:] \w*test(_case|factory)?\b/i.test(shapeOf(code.tokens.slice(first, at)));
    const kind = found.group ? "group" : marked ? "test" : "function";
    return { first, name: found.name, last: itemEnd(code, found.name), kind };
  });
}

const REGISTERS = /^[xf]?(it|test|specify|describe|suite|context|Deno|t|\w+Test)$/;

function scriptSpans(code: Code): Span[] {
  const { tokens } = code;
  return tokens.flatMap(({ text }, first): Span | [] => {
    if (!REGISTERS.test(text) || textAt(code, first - 1) === ".") return [];
    let [call, at] = [-1, first + 1];
    for (;; at = past(code, at) + 1) {
      if (textAt(code, at) === ".") at++;
      else if (textAt(code, at) === "(") call = at;
      else if (!textAt(code, at).startsWith("`")) break;
      const titled = call === at && tokens[at + 1]?.kind === "string";
      if (titled && textAt(code, at + 2) === "," && textAt(code, past(code, at) + 1) !== "(") break;
    }
    if (call < 0) return [];
    const last = past(code, call);
    const inside = tokens.slice(call + 1, Math.min(last, call + 40));
    const after = (word: string) => call + 2 + inside.findIndex((token) => token.text === word);
    const name = inside[0]?.text === "{"
      ? after("name") + 1
      : inside[0]?.text === "function"
      ? call + 2
      : call + 1;
    const titled = tokens[name]?.kind === "string" || inside[0]?.text === "function";
    if (!titled || (text === "t" && !/^(test|step)$/.test(textAt(code, first + 2)))) return [];
    return { first, name, last, kind: /describe|suite|context/.test(text) ? "group" : "test" };
  });
}

const known = new WeakMap<Code, Definition[]>();

/** In the order of the text. */
export function definitionsOf(code: Code): Definition[] {
  const ready = known.get(code);
  if (ready) return ready;
  const { dialect, tokens } = code;
  const read = { python: pythonSpans, script: scriptSpans }[dialect as string] ?? bracedSpans;
  const around: Definition[] = [];
  const all = read(code).flatMap(({ first, name, last, kind }) => {
    const [opening, title, closing] = [tokens[first], tokens[name], tokens[last]];
    if (!opening || !title || !closing) return [];
    while ((around.at(-1)?.end ?? Infinity) <= opening.start) around.pop();
    if (around.length > 20) return [];
    const definition: Definition = {
      name: title.kind === "string" ? contentOf(title) : title.text,
      scope: around.map((outer) => outer.name),
      kind,
      start: opening.start,
      end: closing.end,
      line: title.line,
      tokens: tokens.slice(first, last + 1).filter((token) => token !== title),
    };
    around.push(definition);
    return definition;
  });
  known.set(code, all);
  return all;
}

const PLACEHOLDER = /\$\{[^}]*\}|\$[\w.]+|%[sdifjop#$]/;

/** Whether a JavaScript title, which may be a template, is how a test's name ends. */
function endsName(title: string, name: string): boolean {
  const parts = title.split(PLACEHOLDER);
  if (parts.length === 1) return name === title || name.endsWith(` ${title}`);
  let at = 0;
  return name.endsWith(parts.at(-1) ?? "") &&
    parts.every((part) => (at = name.indexOf(part, at)) >= 0);
}

/** The definition behind a name that a runner reported. */
export function definitionFor(code: Code, name: string): Definition | undefined {
  const script = code.dialect === "script";
  const words = wordsIn(name.replace(/[[(].*/s, ""));
  const own = code.dialect === "go" ? words.findLast((word) => /^Test/.test(word)) : undefined;
  let best: { definition: Definition; score: number } | undefined;
  for (const definition of definitionsOf(code)) {
    if (definition.kind === "group") continue;
    const place = words.lastIndexOf(definition.name);
    if (script ? !endsName(definition.name, name) : place < 0) continue;
    const fit = script
      ? definition.name.split(PLACEHOLDER).join("").length
      : code.dialect === "go"
      ? Number(definition.name === own) - place / 100
      : place;
    const scopes = definition.scope.filter((outer) => name.includes(outer)).length;
    const score = fit * 100 + 2 * scopes - definition.scope.length;
    // Of two with one name, the later one stands.
    if (!best || score >= best.score) best = { definition, score };
  }
  return best?.definition;
}

const signatures = new WeakMap<Definition, string>();

/** What a definition says, whatever its name and layout. */
export function signatureOf(definition: Definition): string {
  const signature = signatures.get(definition) ?? shapeOf(definition.tokens);
  signatures.set(definition, signature);
  return signature;
}

export const sameShape = (a: Definition | undefined, b: Definition | undefined): boolean =>
  !!a && !!b && signatureOf(a) === signatureOf(b);
