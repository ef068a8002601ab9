import { findRepo } from "../git/repo.ts";
import { liveTurns } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { refused } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { askedMark } from "./guard-shell.ts";

/** Claude Code names the session in an agent's shell. The other hosts only show that it is one. */
const SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID";
const AGENT_VARIABLES = ["CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT"];

/**
 * Refuses a person's command that an agent runs unasked. The guard sees only a command's text,
 * and this covers a call from inside a script.
 */
export function requireConsent(): void {
  const own = Deno.env.get(SESSION_VARIABLE);
  const unnamed = AGENT_VARIABLES.some((name) => Deno.env.get(name));
  if (!own && !unnamed) return;
  const repo = findRepo();
  let turns;
  try {
    turns = liveTurns(readState(repo));
  } catch {
    return; // A damaged journal must not stand in the way of the command that sets it aside.
  }
  if (!turns.some(({ session }) => unnamed || session === own) || exists(askedMark(repo))) return;
  throw refused(
    "Only a person runs this command, and an agent's turn is under way in this shell",
    "an agent: end the turn with `dualring pause --why TEXT`, and ask",
    "a person: run it in a terminal of your own",
  );
}
