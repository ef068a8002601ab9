import { basename } from "pathe";
import { definitionsOf } from "./code/definitions.ts";
import { type Code, contentOf, textAt, type Token, wordsIn } from "./code/tokens.ts";
import type { Edit } from "./edits.ts";
import { productCode } from "./roles.ts";

/** What a change took out of the code under test. */
export interface Departed {
  /** Functions, types, constants and modules that are declared less often than before. */
  names: Set<string>;
  /** Words that some file no longer has at all. */
  words: Set<string>;
  /** Strings by which a caller chose a feature: options, routes, keys. */
  choices: Set<string>;
  /** Names whose declaration was edited or removed. */
  redeclared: Set<string>;
}

const DECLARES = /^(function|class|interface|type|enum|struct|trait|macro_rules)$/;

/** The names that a file offers to others. */
function declarations(code: Code): Pick<Token, "text" | "line">[] {
  const functions = code.dialect === "script" ? [] : definitionsOf(code);
  const others = code.tokens.filter(({ kind, text, start }, at) => {
    if (kind !== "word") return false;
    const [last, next] = [textAt(code, at - 1), textAt(code, at + 1)];
    if (DECLARES.test(last) && code.dialect !== "python") return true;
    if (next === "(" && code.dialect === "script") {
      const isMethod = /^[{:]$/.test(textAt(code, (code.partner.get(at + 1) ?? -2) + 1));
      return isMethod && last !== "." && !/^(if|for|while|switch|catch|function)$/.test(text);
    }
    const before = code.text.slice(Math.max(0, start - 40), start).split("\n").at(-1) ?? "";
    return /^[=:]$/.test(next) &&
      (/^((export|pub|const|let|var|static) )*$|exports\.$/.test(before) ||
        /^[A-Z_]{3,}$/.test(text));
  });
  return [...functions.map(({ name, line }) => ({ text: name, line })), ...others];
}

const OUTPUT = /^(raise|throw|return|panic|Err|Errorf|New|print\w*|format|log\w*)$/;

function choicesIn(code: Code, lines: ReadonlySet<number>): string[] {
  const rows = Map.groupBy(code.tokens.filter(({ line }) => lines.has(line)), ({ line }) => line);
  return [...rows.values()].flatMap((row) => {
    const output = row.findIndex(({ text }) => OUTPUT.test(text));
    return row.slice(0, output < 0 ? undefined : output).filter(({ kind }) => kind === "string")
      .map(contentOf).filter((text) => /^[-/]*[a-z][\w./-]+$/i.test(text));
  });
}

const moduleName = (path: string) => basename(path.replace(/(\/(__init__|index|mod))?\.\w+$/, ""));

export function departedBy(edits: readonly Edit[]): Departed {
  const balance = new Map<string, number>();
  const count = (name: string, by: number) => balance.set(name, (balance.get(name) ?? 0) + by);
  const [words, redeclared, kept] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const choices: string[] = [];
  for (const edit of edits) {
    const before = productCode(edit.oldPath, edit.before);
    const after = productCode(edit.path, edit.after);
    for (const { text, line } of declarations(before)) {
      count(text, 1);
      if (edit.removed.has(line)) redeclared.add(text);
    }
    for (const { text } of declarations(after)) count(text, -1);
    const remaining = new Set(after.tokens.flatMap(({ text }) => wordsIn(text)));
    for (const word of before.tokens.flatMap(({ text }) => wordsIn(text))) {
      if (!remaining.has(word)) words.add(word);
    }
    if (edit.status === "deleted" || edit.status === "renamed") {
      count(moduleName(edit.oldPath), 1);
      for (const word of wordsIn(edit.oldPath.replace(/\.\w+$/, ""))) words.add(word);
    }
    for (const choice of choicesIn(before, edit.removed)) choices.push(choice);
    for (const token of after.tokens) if (token.kind === "string") kept.add(contentOf(token));
  }
  const names = new Set([...balance].filter(([, left]) => left > 0).map(([name]) => name));
  return { names, words, redeclared, choices: new Set(choices.filter((one) => !kept.has(one))) };
}

/** The first of the names that the tokens use as a function, member, type or module. */
export function usedAmong(tokens: readonly Token[], names: ReadonlySet<string>) {
  return tokens.find(({ kind, text }, at) =>
    kind === "word" && names.has(text) &&
    (/^[A-Z]/.test(text) || /^(\.|::)$/.test(tokens[at - 1]?.text ?? "") ||
      /^([(.!<]|::)$/.test(tokens[at + 1]?.text ?? ""))
  )?.text;
}

export const NO_SUCH_NAME =
  /no attribute|cannot import|no module|not defined|not a (function|constructor)|unexpected keyword|does not provide|cannot find|not found|undefined:|no such|unresolved|unrecognized|unknown|invalid choice|KeyError/i;

/**
 * The name that went from the code and that a test needed, if there is one. `failure` is absent if
 * the test did not load.
 */
export function neededBy(tokens: readonly Token[], failure: string | undefined, gone: Departed) {
  const own = new Set(tokens.flatMap(({ text }) => wordsIn(text)));
  const complaint = failure?.split("\n").find((row) => NO_SUCH_NAME.test(row)) ?? "";
  // A test that got as far as a wrong answer needs more proof than a declaration written anew.
  const names = failure === undefined || complaint
    ? gone.names
    : gone.names.intersection(gone.words);
  return usedAmong(tokens, names) ??
    wordsIn(complaint).find((word) => names.has(word) || (gone.words.has(word) && own.has(word))) ??
    tokens.filter(({ kind }) => kind === "string").map(contentOf).find((text) => names.has(text));
}
