import { placeOf } from "../findings/describe.ts";
import type { Finding } from "../findings/schema.ts";
import { digest } from "../system/hash.ts";
import { oneLine } from "../system/text.ts";

/** Sets someone else's text apart. The fence is the text's own hash, so the text cannot close it. */
export function quote(label: string, text: string): string {
  const fence = digest(text).slice(0, 16);
  return `<<<${fence} ${oneLine(label)}\n${text.replace(/\n?$/, "\n")}${fence}>>>`;
}

type Block = string | false | undefined;

export const blocks = (...parts: Block[]): string =>
  parts.flatMap((part) => part ? [part.trimEnd()] : []).join("\n\n");

/** A heading over its blocks, or nothing if there are none. */
export const section = (title: string, ...parts: Block[]): string =>
  parts.some(Boolean) ? blocks(`## ${title}`, ...parts) : "";

export function quoteFindings(label: string, findings: readonly Finding[]): Block {
  const rows = findings.map((finding) =>
    `[${finding.id}] ${finding.question ? "question" : finding.severity}, ` +
    oneLine(`${finding.rule} ${placeOf(finding)}: ${finding.detail}`, 3000) +
    (finding.contested ? ` The author contests it: ${oneLine(finding.contested, 1500)}` : "")
  );
  return rows.length > 0 && quote(label, rows.join("\n"));
}
