import { findRepo } from "../git/repo.ts";
import { liveTurns } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { refused } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { askedMark } from "./guard-shell.ts";

/** What the hosts put in the environment of an agent's shell: the id of its session. */
const SESSION_VARIABLES = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"];

/**
 * Refuses a person's command that an agent runs unasked. The guard sees only a command's text,
 * and this covers a call from inside a script.
 */
export function requireConsent(): void {
  const sessions = SESSION_VARIABLES.map((name) => Deno.env.get(name)).filter(Boolean);
  if (sessions.length === 0) return;
  const repo = findRepo();
  let turns;
  try {
    turns = liveTurns(readState(repo));
  } catch {
    return; // A damaged journal must not stand in the way of the command that sets it aside.
  }
  if (!turns.some(({ session }) => sessions.includes(session)) || exists(askedMark(repo))) return;
  throw refused(
    "Only a person runs this command, and an agent's turn is under way in this shell",
    "an agent: end the turn with `dualring pause --why TEXT`, and ask",
    "a person: run it in a terminal of your own",
  );
}
