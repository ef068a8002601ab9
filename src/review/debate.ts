import { isBlocker } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import { plural } from "../system/text.ts";
import { combine, judge, type Judgement, mergeFindings } from "./judge.ts";
import type { Session } from "./leg.ts";
import type { Packet } from "./packet.ts";
import { askPrimary, challenge, type Opinion } from "./panel.ts";
import { primaryPrompt, type Prior } from "./prompt.ts";
import { playRounds, type Round, type Standing } from "./rounds.ts";
import type { Seat } from "./seats.ts";

export interface Debate {
  /** `degraded`: no challenger was left. `failed`: a leg broke, so a pass cannot be trusted. */
  ending: NonNullable<Standing["ending"]> | "degraded" | "failed";
  rounds: number;
  judgement: Judgement;
  opinions: Opinion[];
  /** Who reported each finding, by its id. Several names mean high confidence. */
  reporters: Record<string, string[]>;
}

export interface Sides {
  primary: Seat;
  challengers: readonly Seat[];
  cap: number;
}

const LEAD = "A reviewer of another model family has challenged the change, and you have the " +
  "last word. It may see what you cannot, and it may be wrong.";

function stalemate(judgement: Judgement, disputed: Finding[], why: string): Judgement {
  const findings = mergeFindings([...judgement.findings, ...disputed]);
  const notes = `${why}; the primary reviewer said ${judgement.verdict}`;
  return { ...judgement, verdict: "adversarial-stalemate", findings, notes };
}

/**
 * Lets challengers attack the primary review, and the primary rule on what only they found, until
 * a round brings no new blocker. What the primary found itself is adopted and never reopened.
 */
export async function debate(
  session: Session,
  packet: Packet,
  first: Judgement,
  { primary, challengers, cap }: Sides,
): Promise<Debate> {
  const reporters = Object.fromEntries(first.findings.map(({ id }) => [id, ["primary"]]));
  const result: Debate = { ending: "failed", rounds: 0, judgement: first, opinions: [], reporters };
  const rounds: Round[] = [];
  const dismissed = new Map<string, Prior["dismissed"][number]>();
  const adopted = (finding: Finding) =>
    result.judgement.findings.some((own) =>
      own.id === finding.id && (isBlocker(own) || !isBlocker(finding))
    );

  /** The primary's last word. False if it gave none. */
  async function respond(round: number, toRule: Finding[]): Promise<boolean> {
    const duties = { criteria: [], toRule };
    const prompt = primaryPrompt(packet, 0, duties, LEAD);
    const { answer } = await askPrimary(session, primary, { round, prompt, duties });
    if (!answer) return false;
    const response = judge(answer, duties);
    result.judgement = combine([result.judgement, response]);
    for (const finding of toRule) {
      const why = response.rulings.find(({ id }) => id === finding.id)?.reason ?? "(none)";
      if (adopted(finding)) dismissed.delete(finding.id);
      else dismissed.set(finding.id, { finding, why });
    }
    return true;
  }

  async function play(round: number): Promise<boolean> {
    const prior = { standing: result.judgement.findings, dismissed: [...dismissed.values()] };
    const { opinions, findings } = await challenge(session, challengers, packet, { round, prior });
    result.rounds = round;
    result.opinions.push(...opinions);
    for (const { id, providers } of findings) {
      reporters[id] = [...new Set([...reporters[id] ?? [], ...providers])];
    }
    const toRule = findings.map(({ providers: _, ...finding }) => finding)
      .filter((one) => !adopted(one) && (isBlocker(one) || !dismissed.has(one.id)));
    if (toRule.length > 0 && !await respond(round, toRule)) return false;
    if (opinions.some(({ outcome }) => outcome === "malformed")) return false;
    if (opinions.every(({ outcome }) => outcome === "degraded")) {
      result.ending = "degraded";
      return false;
    }
    rounds.push({
      raised: toRule.map((finding) => ({
        id: finding.id,
        blocker: isBlocker(finding),
        action: adopted(finding) ? "accepted" : "rejected",
      })),
    });
    return true;
  }

  const state = () => ({ rounds, rules: { cap, quiet: 1 } });
  const { ending = result.ending, open } = await playRounds({ state, play }, session.progress);
  if (ending !== "cap" && ending !== "no-movement") return { ...result, ending };
  const disputed = open.flatMap((id) => dismissed.get(id)?.finding ?? []);
  const why = ending === "cap"
    ? `no agreement after ${plural(cap, "round")}`
    : `neither side moved on ${open.join(", ")}`;
  return { ...result, ending, judgement: stalemate(result.judgement, disputed, why) };
}
