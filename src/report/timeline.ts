import { placeOf } from "../findings/describe.ts";
import { oneLine, plural, someOf } from "../system/text.ts";
import type { Event, EventOf } from "./history.ts";
import type { Moment, Source, Tone } from "./schema.ts";

const MOST_MOMENTS = 200;

type Told = [Tone, string];

export const shortId = (id: string): string => id.slice(0, 8);

export function reviewerOf({ kind, host, model, security, challengers = [] }: Source): string {
  const who = { person: "a person", subagent: "a reviewer subagent", debate: "a debate" }[kind];
  const challenged = challengers.length > 0 && `challenged by ${someOf(challengers)}`;
  const which = [host, model, security && "security focus", challenged].filter(Boolean).join(", ");
  return `${who ?? "a fresh reviewer"}${which && ` (${which})`}`;
}

function checked({ evidence: { outcome, blockers, questions, tree } }: EventOf<"check">): Told {
  const asked = questions.length > 0 ? `, with ${plural(questions.length, "question")}` : "";
  const where = `on tree ${shortId(tree)}${asked}`;
  if (outcome === "pass") return ["good", `The gates passed ${where}`];
  if (outcome === "fail") return ["bad", `The gates found ${plural(blockers, "blocker")} ${where}`];
  return ["warn", `A gate could not run ${where}`];
}

const STOPS: Partial<Record<EventOf<"stop">["answer"], Told>> = {
  blocked: ["warn", "The agent tried to stop, and was sent back"],
  slow: ["warn", "The check outlasted the stop budget"],
  unverified: ["warn", "The agent stopped with its work unverified"],
  released: ["bad", "The agent was let go after repeated refusals; not converged"],
};

/** How each kind of event is told. The kinds that are absent only keep the books. */
const TELLERS: { [Type in Event["type"]]?: (event: EventOf<Type>) => Told | undefined } = {
  "init": ({ charter }) => [
    "plain",
    charter.implicit ? "A first change opened an implicit task" : `Started ${charter.id}`,
  ],
  "turn": ({ prompted }) => prompted ? ["plain", "A person's prompt"] : undefined,
  "check": checked,
  "gate-fail": ({ via, faults, blockers }) => {
    const what = blockers?.map((one) => `${placeOf(one)} ${one.rule}`.trim()) ?? faults;
    const how = via === "edit" ? "An edit was flagged" : "A fault was noted";
    return what.length > 0 ? ["warn", `${how}: ${someOf(what, 3)}`] : undefined;
  },
  "outer-verdict": ({ verdict: { verdict, source, tree } }) => [
    verdict === "pass" ? "good" : "bad",
    `Verdict ${verdict} on tree ${shortId(tree)}, by ${reviewerOf(source)}`,
  ],
  "review-failed": ({ why }) => ["warn", `The review gave no verdict: ${why}`],
  "second-opinion": ({ profile, outcome }) => ["plain", `Second opinion of ${profile}: ${outcome}`],
  "drift": ({ drifted }) => ["warn", `The drifted tree was kept as snapshot ${drifted}`],
  "rollback": ({ lost }) => ["warn", `Rolled back${lost.length ? `; lost ${someOf(lost)}` : ""}`],
  "breaker": ({ action, reason }) => [
    action === "degrade" ? "warn" : "bad",
    `Breaker ${action}: ${reason}`,
  ],
  "suspend": ({ reason }) => ["bad", `Suspended: ${reason}`],
  "blueprint-revised": ({ blueprint }) => ["warn", `The blueprint became ${blueprint.version}`],
  "reset-inner": () => ["warn", "A person reset the count of checks"],
  "waive": ({ finding, why }) => ["warn", `A person waived ${finding.rule}: ${why}`],
  "contest": ({ finding, why }) => ["warn", `Contested ${finding.rule}: ${why}`],
  "pause": ({ why }) => ["warn", `Paused: ${why}`],
  "resume": ({ accepted }) => ["plain", accepted ? "A person resumed the task" : "Resumed"],
  "restored": () => ["bad", "The journal was lost or altered, and put back without its evidence"],
  "stop": ({ answer }) => STOPS[answer],
  "converged": () => ["good", "Converged"],
  "closed": ({ status, why }) => ["plain", `Closed as ${status}: ${why}`],
};

const tell = (event: Event) =>
  (TELLERS[event.type] as ((event: Event) => Told | undefined) | undefined)?.(event);

/** What happened, with repeats folded. A long task keeps its first moment and its latest ones. */
export function timelineOf(events: readonly Event[]): { moments: Moment[]; omitted: number } {
  const all: (Moment & { times: number })[] = [];
  for (const event of events) {
    const [tone, text] = tell(event) ?? [];
    const last = all.at(-1);
    if (last && last.text === text) last.times++;
    else if (tone && text) all.push({ at: event.at, tone, text, times: 1 });
  }
  const omitted = all.splice(1, Math.max(all.length - MOST_MOMENTS, 0)).length;
  const moments = all.map(({ at, tone, text, times }) => (
    { at, tone, text: `${oneLine(text, 400)}${times > 1 ? ` (${times} times)` : ""}` }
  ));
  return { moments, omitted };
}
