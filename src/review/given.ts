import { resolve } from "pathe";
import * as z from "zod";
import { parseWith } from "../config/jsonc.ts";
import { toFindings } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import { inRepo, realPath, type Repo } from "../git/repo.ts";
import { badInput } from "../system/errors.ts";
import { readText, stat } from "../system/files.ts";
import type { Excerpt } from "./guidance.ts";
import { isWithheld } from "./secrets.ts";

const MAX_FILE_BYTES = 500_000;

/** A text file that the user names for a reviewer to see. */
export function readGiven(repo: Repo, given: string): Excerpt {
  const real = realPath(resolve(given));
  if (isWithheld(given) || isWithheld(real)) {
    throw badInput(`${given} is a secrets file, which no reviewer is shown`, "name another file");
  }
  const info = stat(real);
  if (!info?.isFile) throw badInput(`There is no file ${given}`, "check the path");
  if (info.size > MAX_FILE_BYTES) {
    throw badInput(
      `${given} has ${info.size} bytes, and a review takes ${MAX_FILE_BYTES}`,
      "split it into files, and review each",
    );
  }
  const text = readText(real) ?? "";
  if (text.includes("\0")) throw badInput(`${given} is not UTF-8 text`, "save it as UTF-8");
  if (!text.trim()) throw badInput(`${given} is empty`, "check the path");
  return { path: inRepo(repo, real) ?? real, text };
}

const priorFinding = z.object({
  id: z.string().optional(),
  severity: z.enum(["blocker", "warning"]).default("warning"),
  rule: z.string().default("review/semantic"),
  file: z.string().nullish(),
  line: z.int().nullish(),
  detail: z.string(),
});

const priorSchema = z.preprocess(
  (value) => (value as { findings?: unknown } | null)?.findings ?? value,
  z.array(priorFinding),
);

/** Findings as JSON or in `@file`: a list, or what `review --json` printed. */
export function readPrior(repo: Repo, given: string): Finding[] {
  const source = given.startsWith("@")
    ? readGiven(repo, given.slice(1))
    : { path: "--prior-findings", text: given };
  const hint = 'give a list such as [{"severity": "blocker", "file": "a.ts", "detail": "..."}]';
  const listed = parseWith(priorSchema, source.text, source.path, hint);
  const drafts = listed.map(({ severity: level, rule, file, line, detail }) => (
    { level, rule, file: file ?? "", line: line ?? 0, detail }
  ));
  return toFindings(drafts).map((finding, at) => ({
    ...finding,
    id: listed[at]?.id ?? finding.id,
  }));
}
