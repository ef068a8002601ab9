import { resolve } from "pathe";
import type { Edit } from "../hooks/event.ts";
import { readText } from "../system/files.ts";

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

/** Where the lines stand in the file. Like the host, it forgives their spacing if it has to. */
function locate(file: string[], wanted: string[], from: number): number {
  for (const shape of [String, (line = "") => line.trimEnd(), (line = "") => line.trim()]) {
    for (let at = from; at + wanted.length <= file.length; at++) {
      if (wanted.every((line, step) => shape(line) === shape(file[at + step]))) return at;
    }
  }
  return -1;
}

/** A text after the hunks, or `undefined` if they do not fit it. */
function patched(before: string | undefined, body: string[]): string | undefined {
  if (before === undefined) return;
  const file = before.split(/\r?\n/);
  if (file.at(-1) === "") file.pop();
  let at = 0;
  for (const hunk of body.join("\n").split(/\n(?=@@)/)) {
    const lines = hunk.split("\n");
    const anchor = lines[0]?.startsWith("@@") ? lines.shift()?.slice(3) : undefined;
    if (anchor && (at = locate(file, [anchor], at) + 1) === 0) return;
    const side = (sign: string) =>
      lines.filter((line) => ["", " ", sign].includes(line.charAt(0))).map((line) => line.slice(1));
    const [old, fresh] = [side("-"), side("+")];
    if (old.length + fresh.length === 0) continue;
    if (lines.includes("*** End of File")) at = Math.max(at, file.length - old.length);
    const start = old.length === 0 ? file.length : locate(file, old, at);
    if (start < 0) return;
    file.splice(start, old.length, ...fresh);
    if (old.length > 0) at = start + fresh.length;
  }
  return `${file.join("\n")}\n`;
}

/** The files that a patch in the `apply_patch` format adds, changes, moves or deletes. */
export function editsOfPatch(patch: string, cwd: string): Edit[] {
  const edits: Edit[] = [];
  let lines: string[] = [];
  for (const line of patch.trimEnd().split(/\r?\n/)) {
    const [, verb, name = ""] = HEADER.exec(line) ?? [];
    if (!verb) {
      lines.push(line);
      continue;
    }
    const path = resolve(cwd, name.trim());
    const body: string[] = lines = [];
    const source = verb === "Move to" ? edits.pop()?.path : undefined;
    if (source && source !== path) edits.push({ path: source, after: () => null });
    edits.push({
      path,
      after(before) {
        if (verb === "Delete File") return null;
        if (verb !== "Add File") return patched(source ? readText(source) : before, body);
        return body.filter((added) => added[0] === "+").map((added) => `${added.slice(1)}\n`)
          .join("");
      },
    });
  }
  return edits;
}
