import { basename, resolve } from "pathe";
import { findRepo, inRepo, type Repo, STATE_FOLDER } from "../git/repo.ts";
import { mirrorFile } from "../loop/store.ts";
import { oneLine } from "../system/text.ts";
import { block, type Decision } from "./event.ts";
import { STATE_IS_OURS } from "./guard-edit.ts";
import { isPersonsKey } from "./keys.ts";
import { commandsIn, type SimpleCommand } from "./shell.ts";

/** Programs whose arguments are only text. */
const TALKERS = /^(echo|printf|grep|rg|ag|man|which|type|git|gh)$/;
const WRITERS = /^(rm|rmdir|unlink|shred|mv|tee|truncate|touch|chmod|chown)$/;
const COPIERS = /^(cp|ln|install|rsync)$/;

/** The arguments that a command gives to dualring, behind any wrapper such as `env` or `npx`. */
function dualringArguments({ words }: SimpleCommand): string[] | undefined {
  if (TALKERS.test(words[0] ?? "")) return;
  const at = words.findIndex((word) => /^dualring(@.*|\.exe)?$/.test(basename(word)));
  const rest = at < 0 ? undefined : words.slice(at + 1);
  const asksForHelp = rest?.at(-1) === "--help" && !rest.at(-2)?.startsWith("--");
  return asksForHelp ? undefined : rest;
}

function writtenPaths({ words, writes }: SimpleCommand): string[] {
  const [first = "", ...rest] = words.filter((word) => word !== "sudo");
  const program = basename(first);
  const inPlace = /^(sed|perl)$/.test(program) &&
    rest.some((word) => /^-\w*i|^--in-place/.test(word));
  if (WRITERS.test(program) || inPlace) return [...writes, ...rest];
  if (program === "find" && rest.some((word) => word === "-delete" || word === "rm")) {
    return [...writes, ...rest.slice(0, rest.findIndex((word) => word.startsWith("-")))];
  }
  return COPIERS.test(program) ? [...writes, ...rest.slice(-1)] : writes;
}

/** What to do about a shell command that mentions dualring. */
export function judgeCommand(repo: Repo, script: string, cwd: string): Decision {
  const commands = commandsIn(script);
  // The worktrees of plan items and jobs lie in the state folder, and are there to be written.
  const inState = (path: string) =>
    inRepo(repo, path)?.split("/")[0] === STATE_FOLDER &&
    !findRepo(path).root.startsWith(`${repo.state}/`);
  let folder = cwd;
  for (const command of commands) {
    const written = writtenPaths(command).map((path) => resolve(folder, path));
    if (written.some((path) => inState(path) || path === mirrorFile(repo))) {
      return block(STATE_IS_OURS);
    }
    const [program, to] = command.words;
    if (program === "cd" || program === "pushd") {
      folder = to === "-" ? cwd : resolve(folder, to ?? "~");
    }
  }

  const calls = commands.map(dualringArguments).filter((words) => words !== undefined);
  if (calls.some((words) => words[0] === "hook")) {
    return block("only the host runs `dualring hook`.");
  }
  const key = calls.find(isPersonsKey);
  if (!key) return {};
  return {
    verdict: "ask",
    agent: `dualring: \`dualring ${oneLine(key.join(" "), 200)}\` is a person's decision. ` +
      "Without their approval, end the turn with `dualring pause --why TEXT` and ask.",
  };
}
