import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { encode } from "./files.ts";

/** SHA-256 of a text or of bytes, in hex. */
export const digest = (content: string | Uint8Array): string =>
  bytesToHex(sha256(typeof content === "string" ? encode(content) : content));

/** A short name for any JSON value, for ids and cache files. */
export const keyOf = (value: unknown, length = 16): string =>
  digest(JSON.stringify(value)).slice(0, length);

/** A file or ref name for any user's text: readable, never a path, and distinct for each text. */
export function safeName(text: string): string {
  const plain = text.replace(/[^a-z0-9_]+/gi, "-").replace(/^-|-$/g, "").slice(0, 60).toLowerCase();
  return plain === text && plain ? plain : `${plain || "x"}-${keyOf(text, 6)}`;
}
