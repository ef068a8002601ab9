import * as z from "zod";
import { refused } from "../../system/errors.ts";
import { someOf } from "../../system/text.ts";
import { standingOf } from "../rounds.ts";
import {
  defectSchema,
  dispositionSchema,
  type DocumentRun,
  gameOf,
  mergedFindings,
  TIERS,
  uncoveredClaims,
} from "./run.ts";

export const recordSchema = z.object({
  artifact: z.string(),
  authority_ref: z.string().optional(),
  size_tier: z.enum(TIERS),
  cap: z.int(),
  core_claims: z.array(z.string()),
  rounds: z.array(z.object({
    round: z.int(),
    same_source_findings: z.int(),
    hetero_findings: z.int(),
    hetero_degraded: z.boolean(),
    blockers: z.int().describe("Blockers that no earlier round had."),
    verdict: z.enum(["pass", "rewrite"]).describe("`rewrite` for any blocker, new or not."),
    findings: z.array(defectSchema.extend({ provider: z.string().optional() })),
    dispositions: z.array(dispositionSchema),
  })),
  substantive_converged: z.boolean(),
  stalemate: z.boolean(),
  stale: z.boolean().describe("The document or an authority has changed since the last round."),
  open_blockers: z.array(z.string()),
  unanswered: z.array(z.string()).describe("Findings of the last round with no disposition."),
  coverage: z.array(z.string()),
  rightness: z.literal("human_confirm_required")
    .describe("Convergence says that the document holds together, not that it is right."),
}).describe("The convergence record of a document review.");

export type DocumentRecord = z.infer<typeof recordSchema>;

/** `sha256` is that of the document and its authorities now, where that is known. */
export function recordOf(run: DocumentRun, sha256?: string): DocumentRecord {
  const game = gameOf(run);
  const { newBlockers, open, unanswered, ending } = standingOf(game.rounds, game.rules);
  const stale = Boolean(sha256) && run.rounds.length > 0 && run.rounds.at(-1)?.sha256 !== sha256;
  const rounds = run.rounds.map((round, at) => {
    const findings = mergedFindings(round);
    return {
      round: at + 1,
      same_source_findings: round.same_findings.length,
      hetero_findings: round.hetero_degraded ? 0 : round.hetero_findings.length,
      hetero_degraded: round.hetero_degraded,
      blockers: newBlockers[at] ?? 0,
      verdict: findings.some((f) => f.severity === "blocker")
        ? "rewrite" as const
        : "pass" as const,
      findings,
      dispositions: round.dispositions,
    };
  });
  const alone = rounds.filter((round) => round.hetero_degraded).map(({ round }) => round);
  return {
    artifact: run.artifact,
    authority_ref: run.authority_ref,
    size_tier: run.size_tier,
    cap: game.rules.cap,
    core_claims: run.core_claims,
    rounds,
    substantive_converged: ending === "converged" && !stale,
    stalemate: ending === "cap" || ending === "no-movement",
    stale,
    open_blockers: open,
    unanswered,
    coverage: [
      ...uncoveredClaims(run).map((claim) => `No round has checked the claim: ${claim}`),
      ...run.core_claims.length === 0 ? ["No core claim was named"] : [],
      ...alone.length > 0 ? [`No different-family leg answered in round ${alone.join(", ")}`] : [],
      ...new Set(run.rounds.flatMap((round) => round.notes)),
    ],
    rightness: "human_confirm_required",
  };
}

/** Throws unless each finding of each round has exactly one disposition. */
export function requireDispositions({ rounds }: DocumentRun, file: string): void {
  for (const [at, round] of rounds.entries()) {
    const ids = new Set(mergedFindings(round).map(({ defect_id }) => defect_id));
    const given = Map.groupBy(round.dispositions, ({ defect_id }) => defect_id);
    const faults = Object.entries({
      "no disposition for": [...ids].filter((id) => !given.has(id)),
      "more than one disposition for": [...ids].filter((id) => given.get(id)?.[1]),
      "a disposition but no finding for": [...given.keys()].filter((id) => !ids.has(id)),
    }).filter(([, list]) => list.length > 0).map(([what, list]) => `${what} ${someOf(list)}`);
    if (faults.length > 0) {
      throw refused(
        `${file}: round ${at + 1} has ${faults.join("; ")}`,
        "give each finding of a round exactly one disposition",
      );
    }
  }
}
