import type { Repo } from "../git/repo.ts";
import { isReviewerRole } from "./role.ts";

export interface SubagentEnd {
  agentType: string | undefined;
  agentId?: string | undefined;
  /** Its last message. */
  message: string | undefined;
  /** A hook has sent it back once already. */
  again?: boolean | undefined;
}

export interface Capture {
  /** Its answer is unusable: block its stop with this reason. */
  sendBack?: string;
  /** The verdict is on record. This names it and the next step. */
  recorded?: string;
}

/** Records the verdict of the host's own reviewer subagent. Any other subagent costs nothing. */
export async function captureVerdict(repo: Repo, end: SubagentEnd): Promise<Capture> {
  if (!isReviewerRole(end.agentType)) return {};
  return await (await import("./handoff.ts")).takeAnswer(repo, end);
}
