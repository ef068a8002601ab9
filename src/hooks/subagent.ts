import { describeFindings } from "../findings/describe.ts";
import { toFindings } from "../findings/finding.ts";
import { changesBetween } from "../git/diff.ts";
import type { Repo } from "../git/repo.ts";
import { boundsOf, outOfBounds } from "../loop/bounds.ts";
import { situate } from "../loop/situation.ts";
import { openTask, turnOf } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { captureVerdict } from "../review/capture.ts";
import { block, type Decision, type EventAt, tell } from "./event.ts";

/** Sends a subagent back, once, if it wrote files and the task now strays out of its bounds. */
async function checkBelonging(repo: Repo, event: EventAt<"subagent-end">): Promise<Decision> {
  const state = readState(repo);
  const bounds = boundsOf(openTask(state));
  const wrote = event.agent && turnOf(state, event.session)?.writers.includes(event.agent);
  if (!bounds || !wrote || event.again) return {};
  const { task, now, parked } = await situate(repo);
  if (!task || parked) return {};
  const strays = toFindings(outOfBounds(await changesBetween(repo, task.base, now.tree), bounds))
    .filter(({ id }) => !task.waivers[id] && !task.contests[id]);
  if (strays.length === 0) return {};
  return block(
    `undo your changes outside the task, or report why they are needed.\n${
      describeFindings(strays)
    }`,
  );
}

/** A reviewer's verdict is taken from its last message. Any other subagent must have kept in bounds. */
export async function onSubagentEnd(repo: Repo, event: EventAt<"subagent-end">): Promise<Decision> {
  const { sendBack, recorded } = await captureVerdict(repo, { ...event, agentId: event.agent });
  if (sendBack) return block(sendBack);
  return recorded ? tell(recorded) : await checkBelonging(repo, event);
}
