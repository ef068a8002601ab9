import { join } from "pathe";
import * as z from "zod";
import { loadConfig } from "../config/load.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { withReviewLock } from "../loop/reviewing.ts";
import { openTask } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { isRunning, type Task } from "../loop/task.ts";
import { recordReviewFailure } from "../loop/verdict.ts";
import { readDerived, remove, writeAtomic, writeDerived } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { oneLine } from "../system/text.ts";
import { findAnswer, primaryAnswerSchema } from "./answers.ts";
import { settle, taskHistory } from "./books.ts";
import type { Capture, SubagentEnd } from "./capture.ts";
import { rejectionOf, type ReviewSource } from "./history.ts";
import { combine, type Duties, judge, type Judgement, omissions } from "./judge.ts";
import { answerInText } from "./leg.ts";
import { type Packet, partFiles } from "./packet.ts";
import { dutiesOf, primaryPrompt } from "./prompt.ts";
import { blocks } from "./quote.ts";
import { REVIEWER_ROLE } from "./role.ts";
import { callingHost } from "./seats.ts";

const answerSchema = primaryAnswerSchema.extend({
  ticket: z.string().describe("The ticket at the end of the packet."),
});

/** A review that waits for the host's subagents. */
interface Pending {
  key: string;
  startedAt: string;
  base: string;
  tree: string;
  source: ReviewSource;
  /** A ticket is a hash of its packet. It ties an answer to the tree that was shown. */
  parts: { ticket: string; duties: Duties; judgement?: Judgement }[];
}

const folderOf = (repo: Repo) => statePath(repo, "review");
const pendingFile = (repo: Repo) => join(folderOf(repo), "pending.json");
const packetFile = (repo: Repo, part: number) => join(folderOf(repo), `packet-${part + 1}.md`);

/** Writes the packets, and tells the agent how to have them reviewed. Answers so far are kept. */
export function handOff(repo: Repo, { startedAt }: Task, packet: Packet) {
  const { base, tree, security } = packet;
  const key = keyOf([startedAt, base, tree, security, dutiesOf(packet, 0)]);
  let pending = readDerived<Pending>(pendingFile(repo));
  if (pending?.key !== key) {
    remove(folderOf(repo));
    const parts = packet.change.parts.map((_, part) => {
      const duties = dutiesOf(packet, part);
      const prompt = primaryPrompt(packet, part, duties);
      const ticket = keyOf([key, prompt], 12);
      const text = blocks(prompt, answerInText(answerSchema), `Ticket: ${ticket}`);
      writeAtomic(packetFile(repo, part), `${text}\n`);
      return { ticket, duties };
    });
    for (const [name, text] of Object.entries(partFiles(packet))) {
      writeAtomic(join(repo.root, name), text);
    }
    const source = { kind: "subagent", host: callingHost(), ...security && { security } } as const;
    writeDerived(pendingFile(repo), pending = { key, startedAt, base, tree, source, parts });
  }
  const packets = pending.parts.flatMap((one, part) => one.judgement ? [] : packetFile(repo, part));
  const instruction = [
    `Not reviewed yet. Dispatch the \`${REVIEWER_ROLE}\` subagent, with none of your context, ` +
    `once for each line below as its whole prompt. Edit nothing until it ends; a hook records ` +
    "its verdict. Then run `dualring status`.",
    ...packets.map((file) => `Read all of ${file} and answer it.`),
  ].join("\n");
  return { packets, instruction };
}

async function conclude(repo: Repo, { base, tree, source, parts }: Pending): Promise<Capture> {
  const judgement = combine(parts.flatMap((part) => part.judgement ?? []));
  const { review } = await loadConfig(repo, base);
  const settled = await settle(repo, judgement, { tree, base, source }, review);
  remove(folderOf(repo));
  const stale = settled.stale ? ", but the tree has changed since" : "";
  return { recorded: `The review said ${settled.judgement.verdict}${stale}. ${settled.next.text}` };
}

async function take(repo: Repo, end: SubagentEnd): Promise<Capture> {
  const pending = readDerived<Pending>(pendingFile(repo));
  const task = openTask(readState(repo));
  if (!task || !isRunning(task) || pending?.startedAt !== task.startedAt) return {};
  if (rejectionOf(taskHistory(repo), pending.base, pending.tree)) return {};
  const unusable = (why: string): Capture => {
    if (!end.again) {
      return { sendBack: `${oneLine(why)}. End with the JSON that the packet asks for.` };
    }
    recordReviewFailure(repo, task, pending.tree, `The ${REVIEWER_ROLE} gave no verdict: ${why}`);
    return {};
  };
  const reading = findAnswer(answerSchema, end.message ?? "", "");
  if (!("answer" in reading)) return unusable(reading.detail);
  const part = pending.parts.find(({ ticket }) => ticket === reading.answer.ticket.trim());
  if (!part) {
    return unusable("the ticket is not that of a packet that waits; read the packet again");
  }
  const gap = omissions(reading.answer, part.duties);
  if (gap) return unusable(gap);
  if (part.judgement) return {};
  part.judgement = judge(reading.answer, part.duties);
  if (end.agentId) (pending.source.agents ??= []).push(end.agentId);
  writeDerived(pendingFile(repo), pending);
  return pending.parts.every((one) => one.judgement) ? await conclude(repo, pending) : {};
}

/** Takes a reviewer subagent's last message. The first usable answer to a packet is final. */
export const takeAnswer = (repo: Repo, end: SubagentEnd): Promise<Capture> =>
  withReviewLock(repo, () => take(repo, end));
