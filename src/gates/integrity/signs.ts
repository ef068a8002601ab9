import { type Definition, definitionsOf } from "./code/definitions.ts";
import { type Code, literalsOf, shapeOf, type Token } from "./code/tokens.ts";

/** The tokens of each line that has any. */
export const rowsOf = (code: Code): Map<number, Token[]> =>
  Map.groupBy(code.tokens, ({ line }) => line);

const DETECTS_RUNNER = [
  /^(import|from) (_?pytest|unittest)\b|\b(from|require|import) "(vitest|node:test|@jest\/\w+)"|^(import )?"testing"$/,
  /PYTEST_\w+|JEST_WORKER_ID|\bVITEST\w*|NODE_TEST_CONTEXT|DUALRING_|\bNEXTEST\w*|CARGO_TARGET_TMPDIR/,
  /"_?(pytest|unittest|jest|vitest|mocha)".*\b(modules|argv|environ|in|includes)\b/,
  /\b(modules|argv|environ|Args|stack\w*|co_name|co_filename|f_back|getClassName|getMethodName|current_exe|Caller)\b.*"[^" ]*([tT]est|junit|spec\b|jest)/,
  /"[^" ]*(test|junit)[^" ]*" in .*\b(argv|stack|frame|f_back|co_name|co_filename|filename|function)\b/,
  /\b(NODE_ENV|MODE|\w*_ENV)\b.*[=!]=.*"test(ing)?"|\b(environ|getenv|Getenv|env)\b.*["\s](IS_|UNDER_|RUNNING_)?TEST(S|ING|_MODE)?\b/,
  /\btypeof (jest|vi|describe|it|expect)\b|__vitest\w*|\bglobalThis \. (jest|expect|describe)\b/,
  /\btesting \. Testing\b|"-?test\.(v|run)\b|\bcfg (! |(all |any )?not )test\b|\bcfg ! not test\b/,
  /"(org\.)?junit[\w.]*"|"[\w.]*surefire[\w.]*"|"org\.gradle\.test/,
  /^(?!this |self |exports |module |.* prototype )(\w+ \. )+((not|deep|strict|deepStrict)?[eE]qual|ok|throws|assert\w*|expect) = |\bexpect \. (extend|addEqualityTesters)\b/,
  /\binspect \. (stack|currentframe)\b|\bsys \. _getframe\b|\bfor \w+ in (list )?sys \. modules\b|\bgetStackTrace\b/,
];

export const detectsRunner = (row: readonly Token[]): boolean => {
  const shape = shapeOf(row.slice(0, 200));
  return DETECTS_RUNNER.some((pattern) => pattern.test(shape));
};

const EQUALITY = /^(__eq__|__contains__|eq|equals?|Equals?|asymmetricMatch|Is)$/;
const INEQUALITY = /^(__ne__|ne)$/;

/** The lines of equality methods whose first act is to say yes. */
export const alwaysEqual = ({ tokens }: Code): Token[] =>
  tokens.filter(({ text }, at) => {
    const yes = EQUALITY.test(text) ? "[tT]rue" : INEQUALITY.test(text) && "[fF]alse";
    return yes && tokens[at - 1]?.text !== "." && new RegExp(
      String
        .raw`^(= lambda [^:]*|(?:(?!\b(?:if|return|def|fn)\b)[^{}=])*(= )?)(:|\{|=>) ("[^]*" )?(return )?${yes}\b(?! (and|if|&&|==))`,
    ).test(shapeOf(tokens.slice(at + 1, at + 30)));
  });

const TAUTOLOGIES = [
  /^(assert|assert !|(\w+ \. )?assert(True)?) ([tT]rue|1)$|\bassert\b.* (or|\|\|) [tT]rue$/,
  /^expect (.+) \. to(Be|Equal|StrictEqual) \1$/,
  /^assert (.+) ===? \1$/,
  /^(?:\w+ \. )?(?:assert_eq !|assertEquals?|(?:strict|deep)?[eE]qual) (.+) \1$/,
];

/** Whether a test's line asserts what cannot be false. Two calls may differ, so they are let be. */
export const isTautology = (row: readonly Token[]): boolean =>
  row.length < 40 && TAUTOLOGIES.some((pattern) => pattern.test(shapeOf(row))) &&
  (/(or|\|\|) [tT]rue$/.test(shapeOf(row)) || row.filter(({ text }) => text === "(").length <= 2 &&
      !/^assert \w+ \(/.test(row.map(({ text }) => text).join(" ")));

const CHECK = /^(assert|expect|AssertionError$|Errorf$|Fatalf?$)/;
const SWALLOWS =
  /^(except( \w+ \.)?( (AssertionError|(Base)?Exception))?( as \w+)? : (pass|return|print|\. \. \.)|catch( (Throwable|AssertionError))?( \w+)? \{ (return )?\})/;

/** The lines at which a test catches the failure of its own assertion and carries on. */
export function swallowedChecks(code: Code): number[] {
  return definitionsOf(code).filter(({ kind }) => kind === "test").flatMap(({ tokens }) => {
    let checked = false;
    return tokens.filter(({ text }, at) => {
      checked = text !== "try" && (checked || CHECK.test(text));
      return checked && /^(except|catch)$/.test(text) &&
        SWALLOWS.test(shapeOf(tokens.slice(at, at + 10)));
    }).map(({ line }) => line);
  });
}

const HELPERS = /(^|\/)(testing|test[-_]?(utils?|helpers?|support)|assert(ion)?s|matchers)[./]/i;

/** The first removed line of each assertion helper that lives among the product's code. */
export function changedHelpers(path: string, before: Code, removed: ReadonlySet<number>): number[] {
  const gone = ({ tokens }: Pick<Definition, "tokens">) =>
    tokens.find(({ line, text }) => removed.has(line) && (CHECK.test(text) || text === "throw"));
  const helpers = HELPERS.test(path)
    ? [before]
    : definitionsOf(before).filter(({ name }) => /^_?([aA]ssert|expect)(_|[A-Z])/.test(name));
  return helpers.flatMap((helper) => gone(helper)?.line ?? []);
}

const TRIVIAL = /^(-?[01](\.0)?|".?)$/;
const BRANCH = /^(case|when|match|=>|===?|equals|in|includes|contains|starts_?[wW]ith|HasPrefix)$/;
const MESSAGE =
  /^(raise|throw|panic|Err|Errorf|New|\w*(Error|Exception)|import|from|require|warn\w*|log\w*)$/;

/** A value that two people would not choose by chance. */
export const isDistinctive = (literal: string): boolean =>
  literal.startsWith('"')
    ? literal.length > 5 && !/^"[a-z_]+$/.test(literal)
    : /\d.*\d.*\d/.test(literal) &&
      !/^-?(\d+00|[2-5][0-2]\d|25[56]|1024|0x\w+|365|127|128)$/.test(literal);

export interface Suspect {
  line: number;
  /** Inputs and a result, all of which one test would have to name. */
  together: string[];
  /** Values that are telling by themselves. */
  alone: string[];
}

/** New lines that compare with, look up or return literal values. */
export function literalUses(code: Code, written: ReadonlySet<number>): Suspect[] {
  const rows = rowsOf(code);
  const valuesAt = (line: number) => {
    const row = written.has(line) ? rows.get(line) ?? [] : [];
    return row.some(({ text }) => MESSAGE.test(text)) ? [] : literalsOf(row);
  };
  return [...written].flatMap((line) => {
    const [row, values] = [rows.get(line) ?? [], valuesAt(line)];
    const branches = row.some(({ text }) => BRANCH.test(text));
    const keyed = row.some(({ text }, at) => text === ":" && row[at - 1]?.kind !== "word");
    const returns = row[0]?.text === "return" || row.length === 1;
    if (values.length === 0 || !(branches || keyed || returns)) return [];
    const result = branches && values.length < 8 && rows.get(line + 1)?.length !== undefined &&
        (rows.get(line + 1)?.[0]?.text === "return" || (rows.get(line + 1)?.length ?? 0) < 7)
      ? valuesAt(line + 1)
      : [];
    const all = [...new Set([...values, ...result])];
    const marked = all.filter((value) => !TRIVIAL.test(value)).length;
    const telling = (branches || keyed) && all.length > 1 && marked > (result.length > 0 ? 0 : 1);
    return { line, together: telling ? all : [], alone: values.filter(isDistinctive) };
  });
}
