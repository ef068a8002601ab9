import { changesBetween, touchedPaths } from "../git/diff.ts";
import { carry } from "../git/moves.ts";
import { overlayTree } from "../git/objects.ts";
import { type Repo, statePath } from "../git/repo.ts";
import type { LoopEvent } from "../loop/events.ts";
import { nextStep, statusOn } from "../loop/next.ts";
import { baselineAt, situate, type Situation } from "../loop/situation.ts";
import { liveTurns, turnOf } from "../loop/state.ts";
import { readState, record } from "../loop/store.ts";
import { remove } from "../system/files.ts";
import { clip, oneLine } from "../system/text.ts";
import { armedMark, hasConfig } from "./armed.ts";
import type { Decision, EventAt } from "./event.ts";
import { markSeen } from "./observe.ts";
import { gatedByEdits, readSeen } from "./seen.ts";

const NO_TASK = "dualring checks this repository's linters and tests when you end a turn. " +
  "For work that needs a review too, first run `dualring start <task> --goal TEXT`.";

/** A few lines that put an agent with no memory back in the picture. */
function brief(situation: Situation): string {
  const { task, now } = situation;
  if (!task || task.implicit) return NO_TASK;
  return [
    `dualring: task ${JSON.stringify(task.id)} is ${statusOn(task, now.tree)}.`,
    task.blueprint
      ? `Blueprint: ${oneLine(task.blueprint.path)}`
      : task.goal && `Goal: ${oneLine(task.goal)}`,
    task.paused && `Paused: ${oneLine(task.paused.why)}`,
    `Next: ${clip(nextStep(situation).text, 1200)}`,
  ].filter(Boolean).join("\n");
}

/** The tree as the agent left it, if it never got to the end of its turn: that work is unchecked. */
async function leftUnfinished({ repo, state, task, now }: Situation, session: string) {
  if (task?.paused) return task.paused.tree;
  const turn = turnOf(state, session);
  const { tree } = readSeen(repo);
  if (!turn?.active || turn.writers.length === 0 || !tree) return;
  const own = touchedPaths(await changesBetween(repo, tree, now.tree)).filter(gatedByEdits(repo));
  return await overlayTree(repo, tree, now.tree, own);
}

/** The events that begin a turn. What the person changed since the last one is not the agent's. */
async function beginning(situation: Situation, session: string, prompted: boolean) {
  const { repo, state, task, now } = situation;
  const shared = liveTurns(state).some((turn) =>
    turn.session !== session && turn.writers.length > 0
  );
  const events: LoopEvent[] = [];
  const left = task?.implicit && (task.paused || !shared) &&
    await leftUnfinished(situation, session);
  if (left) {
    if (prompted) {
      const base = await carry(repo, task.base, [{ from: left, to: now.tree }]);
      const { head, branch } = now;
      events.push({ type: "moved", base, head, branch, safe: { tree: base } });
    }
  } else if (task?.implicit && !shared) {
    events.push({ type: "closed", status: statusOn(task, now.tree), why: "a new turn began" });
  }
  if (task?.paused && prompted) events.push({ type: "resume" });
  const baseline = shared && state.baseline ? undefined : await baselineAt(repo, now);
  return [
    ...events,
    { type: "turn", session, tree: now.tree, prompted, baseline } satisfies LoopEvent,
  ];
}

/** A session starts, resumes or ends, or a person sends a prompt. */
export async function onTurn(
  repo: Repo,
  event: EventAt<"session" | "prompt" | "session-end">,
): Promise<Decision> {
  const { session } = event;
  if (event.moment === "session-end") {
    const turn = turnOf(readState(repo), session);
    if (turn?.active) record(repo, { type: "stop", session, tree: "", answer: "allowed" });
    return {};
  }
  const begins = event.moment === "prompt" || event.fresh;
  if (begins && !hasConfig(repo)) {
    remove(armedMark(repo));
    return {};
  }
  Deno.writeTextFileSync(statePath(repo, "armed"), "");
  if (event.moment === "session") await (await import("../loop/tidy.ts")).tidy(repo);
  const situation = await situate(repo);
  if (begins || !turnOf(situation.state, session)) {
    record(repo, ...await beginning(situation, session, event.moment === "prompt"));
    markSeen(repo, situation.now, situation.parked);
  }
  return event.moment === "session" ? { agent: brief(situation) } : {};
}
