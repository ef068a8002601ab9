import { keyOf } from "../system/hash.ts";

const SEAL = /^.*dualring template ([0-9a-f]{8}).*\r?\n/m;

export const sealOf = (body: string) => keyOf(body.replace(/\s+/g, ""), 8);

/** A starter config with a first line by which the gates know that nobody has edited it. */
export const sealTemplate = (body: string, comment: string, commentEnd = ""): string =>
  `${comment} dualring template ${
    sealOf(body)
  }: edit this file to adopt the tool.${commentEnd}\n${body}`;

export function isUntouchedTemplate(text: string): boolean {
  const seal = SEAL.exec(text.slice(0, 400));
  return seal !== null && seal[1] === sealOf(text.replace(seal[0], ""));
}
