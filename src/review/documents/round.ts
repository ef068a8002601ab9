import * as z from "zod";
import { oneLine } from "../../system/text.ts";
import type { Excerpt } from "../guidance.ts";
import { failed, legFailure, legNotes, seatNotes } from "../leg-report.ts";
import { askLeg, type Session } from "../leg.ts";
import instructions from "../prompts/document.md" with { type: "text" };
import { blocks, quote, section } from "../quote.ts";
import type { Seat } from "../seats.ts";
import {
  defectSchema,
  type DocumentRound,
  type DocumentRun,
  mergedFindings,
  uncoveredClaims,
  withLastingId,
} from "./run.ts";

export const documentAnswerSchema = z.object({
  core_claims: z.array(z.string().trim().min(1)).default([])
    .describe("Only where the prompt lists none: the few claims that the document rests on."),
  core_claims_covered: z.array(z.coerce.number()).default([])
    .describe("The numbers, from 1, of the core claims that you checked."),
  findings: z.array(z.object({
    ...defectSchema.shape,
    defect_id: z.string().default("")
      .describe("The id of the listed finding that this repeats; empty for a new one."),
  })),
}).describe("What a reviewer of a document answers.");

/** What a reviewer must fill: the claims while there are none, and which of them it checked. */
function formFor({ core_claims: { length: named } }: DocumentRun): z.ZodType {
  const { core_claims, core_claims_covered, findings } = documentAnswerSchema.shape;
  const required = (list: z.ZodArray, { description = "" }: z.ZodType) =>
    list.min(1).describe(description);
  return z.object({
    ...!named && { core_claims: required(core_claims.unwrap(), core_claims) },
    core_claims_covered: required(z.array(z.int().min(1)), core_claims_covered),
    findings,
  });
}

export interface Reading {
  document: Excerpt;
  authorities: Excerpt[];
  /** The hash of them all. */
  version: string;
  primary: Seat;
  challengers: Seat[];
}

/** Every finding so far as it last stood, with the answer that it had. */
function earlier({ rounds }: DocumentRun) {
  return new Map(rounds.flatMap((round) =>
    mergedFindings(round).map((finding) => {
      const answer = round.dispositions.find(({ defect_id }) => defect_id === finding.defect_id);
      return [finding.defect_id, { finding, answer }] as const;
    })
  ));
}

function promptFor(run: DocumentRun, { document, authorities }: Reading, seat: Seat): string {
  const unchecked = run.rounds.length > 0 ? uncoveredClaims(run) : [];
  const claims = run.core_claims.map((claim, at) =>
    `${at + 1}. ${oneLine(claim, 1000)}${unchecked.includes(claim) ? " (not checked yet)" : ""}`
  );
  const history = [...earlier(run).values()].map(({ finding, answer }) =>
    `[${finding.defect_id}] ${finding.severity}, ` +
    oneLine(`${finding.kind} at ${finding.location}: ${finding.evidence}`, 2000) +
    oneLine(` -> ${answer?.action}. ${answer?.note}`, 1000)
  );
  return blocks(
    instructions,
    seat.role === "challenger" && "You are the adversarial second reviewer. Look for what the " +
        "author and a reviewer of the author's own model family would both overlook.",
    section("The document", quote(document.path, document.text)),
    section("What it answers to", ...authorities.map(({ path, text }) => quote(path, text))),
    section(
      "Core claims",
      claims.length > 0
        ? blocks("Check each, and list those that you checked.", quote("claims", claims.join("\n")))
        : "None are named. Name the three to seven that the document rests on, and check each.",
    ),
    history.length > 0 && section(
      "Earlier findings, and the author's answers",
      "Repeat a blocker, with its id, if it is still there and the answer does not justify it. " +
        "Leave out the rest. Check that the fixes broke nothing.",
      quote("findings", history.join("\n")),
    ),
  );
}

/** Asks all legs at once and adds their round to the run. A malformation adds nothing. */
export async function playRound(session: Session, run: DocumentRun, reading: Reading) {
  const known = earlier(run);
  const knownIds = new Set(known.keys());
  const named = run.core_claims.length > 0;
  const legs = await Promise.all(
    [reading.primary, ...reading.challengers].map((seat) =>
      askLeg(session, seat, {
        round: run.rounds.length + 1,
        prompt: promptFor(run, reading, seat),
        schema: documentAnswerSchema,
        form: formFor(run),
        lacks: ({ core_claims }) =>
          named || seat.role !== "primary" || core_claims[0] ? undefined : "it named no core claim",
      })
    ),
  );
  const [own, ...others] = legs;
  if (!own?.answer || others.some(({ outcome }) => outcome === "malformed")) {
    throw legFailure(legs.filter(failed));
  }
  if (!named) run.core_claims = own.answer.core_claims;
  const findingsOf = (from: typeof legs) =>
    from.flatMap(({ seat, answer }) =>
      answer?.findings.map((one) => withLastingId({ ...one, provider: seat.name }, knownIds)) ?? []
    );
  const checked = (named ? legs : [own]).flatMap(({ answer }) => answer?.core_claims_covered ?? []);
  const round: DocumentRound = {
    same_findings: findingsOf([own]),
    hetero_findings: findingsOf(others),
    hetero_degraded: others.every(failed),
    core_claims_covered: run.core_claims.filter((_, at) => checked.includes(at + 1)),
    dispositions: [],
    sha256: reading.version,
    notes: [...seatNotes(reading.challengers), ...legNotes(legs)],
  };
  // A remark that was turned down or passed on need not be answered a second time.
  round.dispositions = mergedFindings(round).flatMap(({ defect_id, severity }) => {
    const answer = known.get(defect_id)?.answer;
    return severity !== "blocker" && answer && answer.action !== "fixed" ? [answer] : [];
  });
  run.rounds.push(round);
}
