/**
 * Adds and removes members of JSON with comments, and touches no other byte. Removing what was
 * added gives the original back, which jsonc-parser's own edits do not: they reformat neighbours.
 */
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { lineEndOf } from "./blocks.ts";

/** Many look-ups come between two edits. */
let latest: { text: string; root: Node | undefined } | undefined;

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  if (latest?.text !== text) {
    latest = { text, root: parseTree(text, [], { allowTrailingComma: true }) };
  }
  return latest.root && findNodeAtLocation(latest.root, path);
}

export const endOf = (node: Node): number => node.offset + node.length;

export const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

/** Where the comma is that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const token = /\s+|\/\/.*|\/\*[^]*?\*\//y;
  let at = token.lastIndex = endOf(member);
  while (token.test(text)) at = token.lastIndex;
  return text[at] === "," ? at : undefined;
}

const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

/** Adds a last member to an array, or with a key to an object, laid out like its neighbours. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const eol = lineEndOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const closesInline = !text.slice(at, close).includes("\n");
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const member = closesInline && at > container.offset + 1
    ? ` ${label}${JSON.stringify(value)}`
    : `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", eol + indent);
  if (closesInline && at === container.offset + 1) {
    return splice(text, at, close, member + eol + outer);
  }
  // A line comment owns the spaces that end its line.
  const after = at + (/^[ \t]*(?=\r?\n)/.exec(text.slice(at, close))?.[0].length ?? 0);
  if (!last) return splice(text, after, after, member);
  if (commaAfter(text, last) !== undefined) return splice(text, after, after, `${member},`);
  return splice(splice(text, after, after, member), endOf(last), endOf(last), ",");
}

/** Removes a value from its array, or with its key from its object. */
export function detach(text: string, value: Node): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const gap = text.slice(text.slice(0, member.offset).trimEnd().length, member.offset);
  // The line break before it stays if what follows would otherwise join a comment's line.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const lead = gap.includes("\n") ? endsLine ? /\r?\n[ \t]*$/.exec(gap)?.[0] ?? "" : "" : gap;
  const cut = (from: string) => splice(from, member.offset - lead.length, endOf(member));
  const following = commaAfter(text, member);
  if (following !== undefined) return cut(splice(text, following, following + 1));
  const preceding = previous && commaAfter(text, previous);
  return preceding === undefined ? cut(text) : splice(cut(text), preceding, preceding + 1);
}
