/** Whole files that arm writes. Each carries a seal, so any clone can tell if it was edited. */
import { extname, join } from "pathe";
import { isUntouchedTemplate, sealOf } from "../gates/template.ts";
import { listDirectory, readText, stat } from "../system/files.ts";
import { type Comment, HASH, MARKUP } from "./blocks.ts";
import type { Changes } from "./changes.ts";

const UNTIL_EDITED = "`dualring arm` refreshes this until you edit it.";

const SLASHES: Comment = ["// ", ""];
const COMMENTS: Record<string, Comment> = {
  ".md": MARKUP,
  ".xml": MARKUP,
  ".jsonc": SLASHES,
  ".cjs": SLASHES,
  ".ts": SLASHES,
};

const isSealed = (text: string): boolean =>
  /dualring template [0-9a-f]{8}/.test(text.slice(0, 400));

const LARGEST_BYTES = 2 ** 20;

const hasSeal = (file: string) =>
  (stat(file)?.size ?? 0) < LARGEST_BYTES && isSealed(readText(file) ?? "");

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
  const present = hasSeal(join(changes.repo.root, path)) ? changes.read(path) : undefined;
  if (present === undefined) return;
  if (isUntouchedTemplate(present)) changes.write(path, undefined);
  else changes.keep(path, "you edited it");
}

/** The files below a folder that carry a seal, whichever version of dualring wrote them. */
export function sealedBelow(root: string, folder: string, depth = 3): string[] {
  return listDirectory(join(root, folder)).flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return depth > 1 ? sealedBelow(root, path, depth - 1) : [];
    return hasSeal(join(root, path)) ? [path] : [];
  });
}
