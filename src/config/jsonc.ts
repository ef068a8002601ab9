import {
  findNodeAtLocation,
  getNodeValue,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type * as z from "zod";
import { badInput } from "../system/errors.ts";

const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;

/** The syntax tree of JSON with comments; `undefined` for a blank text. Throws with the line. */
function syntaxOf(text: string, file: string) {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return root;
  if (text.includes("\0")) {
    throw badInput(`${file}:1: it is not UTF-8 text`, `save ${file} as UTF-8`);
  }
  const what = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  const line = lineAt(text, errors[0].offset);
  throw badInput(`${file}:${line}: not valid JSON: ${what}`, `correct line ${line} of ${file}`);
}

/** Parses JSON with comments. A blank text is an empty object. */
export function parseJsonc(text: string, file: string): unknown {
  const root = syntaxOf(text, file);
  return root ? getNodeValue(root) : {};
}

/** Parses and validates a file that a user wrote. A fault is reported with its line and key. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  file: string,
  ...hints: string[]
): z.output<Schema> {
  const root = syntaxOf(text, file);
  const parsed = schema.safeParse(root ? getNodeValue(root) : {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues as [z.core.$ZodIssue];
  const key = issue.path.filter((part) => typeof part !== "symbol");
  const path = [...key, ...issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : []];
  let node;
  while (root && !(node = findNodeAtLocation(root, path))) path.pop();
  const line = lineAt(text, node?.offset ?? 0);
  throw badInput(
    `${file}:${line}: ${key.length > 0 ? `${key.join(".")}: ` : ""}${issue.message}`,
    ...hints.length > 0 ? hints : [`correct line ${line} of ${file}`],
  );
}
