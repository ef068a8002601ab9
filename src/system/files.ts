import { dirname } from "pathe";
import { badInput } from "./errors.ts";

const decoder = new TextDecoder();
const encoder = new TextEncoder();

/** UTF-8 bytes as text, without a leading BOM. */
export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encode = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

/** The result of a file operation, or `undefined` when there is no such file. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    const { NotFound, NotADirectory, IsADirectory } = Deno.errors;
    if ([NotFound, NotADirectory, IsADirectory].some((kind) => error instanceof kind)) return;
    throw error;
  }
}

export const stat = (path: string): Deno.FileInfo | undefined =>
  ifPresent(() => Deno.statSync(path));

export const lstat = (path: string): Deno.FileInfo | undefined =>
  ifPresent(() => Deno.lstatSync(path));

export const exists = (path: string): boolean => lstat(path) !== undefined;

const MAX_FILE_BYTES = 256 * 2 ** 20;

/** A file's bytes, or `undefined` if there is none. One over `most` bytes is refused unread. */
export function readBytes(path: string, most = MAX_FILE_BYTES): Uint8Array | undefined {
  const size = stat(path)?.size;
  if (size === undefined) return;
  if (size <= most) return ifPresent(() => Deno.readFileSync(path));
  throw badInput(
    `${path} is over the limit of ${most / 2 ** 20} MB`,
    "check that it is the right file, or make it smaller",
  );
}

export function readText(path: string, most?: number): string | undefined {
  const bytes = readBytes(path, most);
  return bytes && decode(bytes);
}

export const listDirectory = (path: string): Deno.DirEntry[] =>
  ifPresent(() => [...Deno.readDirSync(path)]) ?? [];

export const remove = (path: string): void =>
  ifPresent(() => Deno.removeSync(path, { recursive: true }));

/** Changes whenever the file does, even if its size and modification time are put back. */
export function signature(path: string): string {
  const info = stat(path);
  return info ? `${info.ino}:${info.size}:${info.mtime?.getTime()}:${info.ctime?.getTime()}` : "";
}

/** Replaces a file in one step, so that a reader or a crash never sees half of it. */
export function writeAtomic(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = `${path}.${Deno.pid}.tmp`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    const bytes = typeof content === "string" ? encode(content) : content;
    Deno.writeFileSync(draft, bytes, mode === undefined ? {} : { mode });
    Deno.renameSync(draft, path);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

/** Reads a file that dualring derived itself. A missing or damaged one is a cache miss. */
export function readDerived<T>(path: string): T | undefined {
  try {
    return JSON.parse(Deno.readTextFileSync(path));
  } catch {
    return undefined;
  }
}

export const writeDerived = (path: string, value: unknown): void =>
  writeAtomic(path, JSON.stringify(value));

/** Writes all of a text to a file or a standard stream. */
export function writeAll(target: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = encode(text);
  for (let done = 0; done < bytes.length;) done += target.writeSync(bytes.subarray(done));
}
