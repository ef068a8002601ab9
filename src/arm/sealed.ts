/** Whole files that arm writes. Each carries a seal, so any clone can tell if it was edited. */
import { extname } from "pathe";
import { isUntouchedTemplate } from "../gates/template.ts";
import { type Comment, HASH, MARKUP, sealOf } from "./blocks.ts";
import type { Changes } from "./changes.ts";

export const UNTIL_EDITED = "`dualring arm` refreshes this until you edit it.";

const SLASHES: Comment = ["// ", ""];
const COMMENTS: Record<string, Comment> = {
  ".md": MARKUP,
  ".xml": MARKUP,
  ".jsonc": SLASHES,
  ".cjs": SLASHES,
  ".ts": SLASHES,
};

export const isSealed = (text: string): boolean =>
  /dualring template [0-9a-f]{8}/.test(text.slice(0, 400));

/** Front matter has to stay first, so there the seal is a YAML comment inside it. */
export function sealed(path: string, body: string, note = UNTIL_EDITED): string {
  const lead = /^(---|<\?xml.*)\n/.exec(body)?.[0] ?? "";
  const [open, close] = lead === "---\n" ? HASH : COMMENTS[extname(path)] ?? HASH;
  return `${lead}${open}dualring template ${sealOf(body)}: ${note}${close}\n${
    body.slice(lead.length)
  }`;
}

/** Writes a file that is missing, or refreshes one that nobody has edited. */
export function provide(changes: Changes, path: string, body: string, note?: string): void {
  const present = changes.read(path);
  if (present !== undefined && !isUntouchedTemplate(present)) {
    return changes.keep(path, isSealed(present) ? "you edited it" : "it is your own");
  }
  if (!present?.includes(`template ${sealOf(body)}`)) changes.write(path, sealed(path, body, note));
}

/** Removes a file that arm wrote and nobody has edited. */
export function withdraw(changes: Changes, path: string): void {
  const present = changes.read(path);
  if (present === undefined || !isSealed(present)) return;
  if (isUntouchedTemplate(present)) changes.write(path, undefined);
  else changes.keep(path, "you edited it");
}
