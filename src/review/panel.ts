import type { Finding } from "../findings/schema.ts";
import { challengeAnswerSchema, primaryAnswerSchema, primaryForm } from "./answers.ts";
import {
  combine,
  type Duties,
  identify,
  judge,
  type Judgement,
  mergeFindings,
  omissions,
} from "./judge.ts";
import { failed } from "./leg-report.ts";
import { askLeg, type Leg, type Session } from "./leg.ts";
import type { Packet } from "./packet.ts";
import { challengePrompt, dutiesOf, primaryPrompt, type Prior } from "./prompt.ts";
import type { Seat } from "./seats.ts";

const PARTS_AT_ONCE = 4;

/** Asks about every part of the diff, a few at a time. After a failure no more are begun. */
async function eachPart<T>(packet: Packet, ask: (part: number) => Promise<Leg<T>>) {
  const waiting = [...packet.change.parts.keys()];
  const legs: Leg<T>[] = [];
  while (waiting.length > 0 && !legs.some(failed)) {
    legs.push(...await Promise.all(waiting.splice(0, PARTS_AT_ONCE).map(ask)));
  }
  return legs;
}

export const askPrimary = (
  session: Session,
  seat: Seat,
  { round, prompt, duties }: { round: number; prompt: string; duties: Duties },
) =>
  askLeg(session, seat, {
    round,
    prompt,
    schema: primaryAnswerSchema,
    form: primaryForm(duties.criteria, duties.toRule.map(({ id }) => id)),
    lacks: (answer) => omissions(answer, duties),
  });

/** The primary review. A rejection of one part stands; a pass takes every part. */
export async function primaryReview(
  session: Session,
  seat: Seat,
  packet: Packet,
): Promise<Judgement | undefined> {
  const legs = await eachPart(packet, (part) => {
    const duties = dutiesOf(packet, part);
    const prompt = primaryPrompt(packet, part, duties);
    return askPrimary(session, seat, { round: 1, prompt, duties });
  });
  const judged = legs.flatMap(({ answer }, part) =>
    answer ? [judge(answer, dutiesOf(packet, part))] : []
  );
  const rejected = judged.some(({ verdict }) => verdict !== "pass");
  return rejected || !legs.some(failed) ? combine(judged) : undefined;
}

export type Credited = Finding & { providers: string[] };

/** What one challenger made of the whole change. */
export interface Opinion {
  seat: Seat;
  outcome: Leg["outcome"] | "dry-run";
  findings: Finding[];
  legs: Leg[];
}

export interface Challenge {
  opinions: Opinion[];
  findings: Credited[];
}

/** Asks all challengers at once. */
export async function challenge(
  session: Session,
  seats: readonly Seat[],
  packet: Packet,
  { round, prior }: { round: number; prior: Prior },
): Promise<Challenge> {
  const known = [...prior.standing, ...prior.dismissed.map(({ finding }) => finding)];
  const opinions = await Promise.all(seats.map(async (seat): Promise<Opinion> => {
    const legs = await eachPart(packet, (part) => {
      const prompt = challengePrompt(packet, part, prior);
      return askLeg(session, seat, { round, prompt, schema: challengeAnswerSchema });
    });
    const worst = legs.find(({ outcome }) => outcome === "malformed") ?? legs.find(failed);
    const findings = identify(legs.flatMap(({ answer }) => answer?.findings ?? []), known);
    return { seat, outcome: worst?.outcome ?? "answered", findings, legs };
  }));
  const findings = mergeFindings(opinions.flatMap((one) => one.findings)).map((finding) => ({
    ...finding,
    providers: opinions.filter((one) => one.findings.some(({ id }) => id === finding.id))
      .map(({ seat }) => seat.name),
  }));
  return { opinions, findings };
}
