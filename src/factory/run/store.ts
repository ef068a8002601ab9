import { join } from "pathe";
import { type Repo, statePath } from "../../git/repo.ts";
import { badInput, couldNotRun } from "../../system/errors.ts";
import { exists, listDirectory } from "../../system/files.ts";
import { Journal } from "../../system/journal.ts";
import { checkedSlug, runFolder } from "../layout.ts";
import { applyEvent, initialState, type RunEvent, type RunState } from "./state.ts";

export const runStatePath = (home: Repo, run: string, name: string): string =>
  statePath(home, "factory", run, name);

export const journalOf = (home: Repo, run: string): Journal<RunEvent, RunState> =>
  new Journal({
    file: join(home.state, "factory", run, "journal.jsonl"),
    format: 1,
    initial: initialState,
    apply: applyEvent,
    recovery: `delete that line and all after it; merged work is safe on factory/${run}`,
  });

/** This checkout's runs, by name. */
export const runsIn = (home: Repo): string[] =>
  listDirectory(join(home.state, "factory")).map(({ name }) => name).sort()
    .filter((run) => journalOf(home, run).read().intake);

export const activeRuns = (home: Repo): string[] =>
  runsIn(home).filter((run) => journalOf(home, run).read().stages.finish.state !== "done");

/** The run that was named, or else the only active one, or else the only one. */
export function chooseRun(home: Repo, name: string | undefined): string {
  const all = runsIn(home);
  if (name !== undefined && all.includes(checkedSlug(name, "a run"))) return name;
  if (name !== undefined && exists(join(home.root, runFolder(name), "manifest.md"))) {
    throw couldNotRun(
      `The run ${name} has a manifest, but its journal in ${home.state} is gone`,
      `its merged work is on factory/${name}: start a new run from that branch`,
    );
  }
  const active = activeRuns(home);
  const [only, other] = active.length > 0 ? active : all;
  if (name === undefined && only && !other) return only;
  const problem = name ? `There is no run ${name}` : other ? "Several runs fit" : "There is no run";
  throw badInput(
    problem,
    only ? `name one of: ${all.join(", ")}` : "dualring factory start --help",
  );
}
