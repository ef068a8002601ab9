import * as z from "zod";
import { keyOf } from "../../system/hash.ts";
import type { Round, Rules } from "../rounds.ts";

export const TIERS = ["short", "long"] as const;
export const ACTIONS = ["fixed", "rejected", "escalated"] as const;
const SEVERITIES = ["blocker", "warning", "coverage"] as const;

const CAPS = { short: 2, long: 7 };
const words = z.string().trim().min(1);

export const defectSchema = z.strictObject({
  defect_id: words,
  severity: z.enum(SEVERITIES),
  kind: z.enum([
    "contradiction",
    "authority-chain-break",
    "scope-creep",
    "structural-gap",
    "citation-error",
    "coverage-gap",
  ]),
  location: words,
  evidence: words,
  suggestion: z.string().optional(),
});

export const dispositionSchema = z.strictObject({
  defect_id: words,
  action: z.enum(ACTIONS),
  note: z.string().default(""),
});

const defects = z.array(defectSchema.extend({ provider: z.string().optional() })).default([]);

const roundSchema = z.strictObject({
  same_findings: defects,
  hetero_findings: defects,
  hetero_degraded: z.boolean().default(false).describe("Its `hetero_findings` then do not count."),
  core_claims_covered: z.array(z.string()).default([]),
  dispositions: z.array(dispositionSchema).default([]),
  sha256: z.string().optional().describe(
    "Of the document and its authorities as this round saw them.",
  ),
  notes: z.array(z.string()).default([]),
});

export const runSchema = z.strictObject({
  format: z.literal(1).default(1),
  artifact: words,
  authority_ref: z.string().optional(),
  size_tier: z.enum(TIERS),
  cap: z.int().min(1).optional(),
  profiles: z.array(words).optional().describe("What `--profile` said in the last round."),
  core_claims: z.array(words).default([]),
  rounds: z.array(roundSchema),
}).describe("The rounds of a document review: the input of `doc-review build-record`.");

export type Defect = z.output<typeof defects>[number];
export type DocumentRound = z.output<typeof roundSchema>;
export type DocumentRun = z.output<typeof runSchema>;

/** A round's findings, one for each id, at the highest severity that a leg gave it. */
export function mergedFindings(round: DocumentRound): Defect[] {
  const all = [...round.same_findings, ...round.hetero_degraded ? [] : round.hetero_findings];
  const rank = ({ severity }: Defect) => SEVERITIES.indexOf(severity);
  const byId = Map.groupBy(all.toSorted((a, b) => rank(a) - rank(b)), (one) => one.defect_id);
  return [...byId.values()].flatMap((same) => same.slice(0, 1));
}

export const uncoveredClaims = ({ core_claims, rounds }: DocumentRun): string[] =>
  core_claims.filter((claim) => !rounds.some((round) => round.core_claims_covered.includes(claim)));

/** A run as the rounds engine sees it: two quiet rounds, the last on the text with this hash. */
export function gameOf(run: DocumentRun, sha256?: string): { rounds: Round[]; rules: Rules } {
  const rounds = run.rounds.map((round) => {
    const actions = new Map(round.dispositions.map(({ defect_id, action }) => [defect_id, action]));
    return {
      raised: mergedFindings(round).map(({ defect_id: id, severity }) => (
        { id, blocker: severity === "blocker", action: actions.get(id) }
      )),
    };
  });
  const seen = !sha256 || run.rounds.at(-1)?.sha256 === sha256;
  const covered = seen && uncoveredClaims(run).length === 0;
  return { rounds, rules: { cap: run.cap ?? CAPS[run.size_tier], quiet: 2, covered } };
}

/** Legs choose ids blindly, so only one that an earlier round had is kept. */
export function withLastingId(defect: Defect, known: ReadonlySet<string>): Defect {
  const { defect_id, kind, location, evidence } = defect;
  if (known.has(defect_id)) return defect;
  return { ...defect, defect_id: keyOf([kind, location, evidence], 8) };
}
