import { join } from "pathe";
import { userGit } from "../../git/git.ts";
import { findObject, listTree, readFromTree } from "../../git/objects.ts";
import { CONFIG_FILE } from "../../git/repo.ts";
import { branchHead } from "../../git/worktrees.ts";
import { badInput, refused } from "../../system/errors.ts";
import { exists, readText, writeAtomic } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { oneLine } from "../../system/text.ts";
import { commitOn } from "../branch.ts";
import { freezeRecordPath } from "../checks/frozen.ts";
import type { Workshop } from "../jobs/agent.ts";
import { checkedSlug, factoryBranch, issuesFolder, runFolder, specPath } from "../layout.ts";
import { mergesIn } from "../merge/history.ts";
import { WORKFLOW_FILE } from "../remote/workflow.ts";
import { DEFAULT_ROLES, resolveRole } from "../routing.ts";
import { inert, runMarker } from "../trackers/tracker.ts";
import { writeManifest } from "./manifest.ts";
import { Run, trackerFor } from "./run.ts";
import type { Intake } from "./state.ts";
import { journalOf, runStatePath } from "./store.ts";

const MAX_GOAL_CHARACTERS = 20_000;

type Choices = Pick<Intake, "tracker" | "runner" | "strategist" | "builders">;

export type StartRequest = { [Key in keyof Choices]?: Choices[Key] | undefined } & {
  name: string;
  goal: string;
  /** A finished spec, which makes the spec stage needless. */
  spec: string | undefined;
  /** What the factory branch is cut from. */
  from: string | undefined;
  fast: boolean;
};

export const titleOf = (goal: string): string => oneLine(goal.trim().split("\n", 1)[0] ?? "", 120);

export const trackingBody = (run: string, goal: string): string =>
  `${inert(goal.trim())}\n\nSpec: ${specPath(run)}\nBranch: ${factoryBranch(run)}\n\n${
    runMarker(run)
  }`;

/** Opens a run: its branch, tracking issue, manifest and journal. No checkout is touched. */
export async function startRun(shop: Workshop, request: StartRequest): Promise<Run> {
  const { home, config, hosts } = shop;
  const name = checkedSlug(request.name, "a run");
  if (request.goal.length > MAX_GOAL_CHARACTERS) {
    throw badInput(`The goal is over ${MAX_GOAL_CHARACTERS} characters`, "give it as --spec FILE");
  }
  const from = home.git && await findObject(home, request.from ?? "HEAD", "commit");
  if (!from) {
    throw badInput(`${request.from ?? "HEAD"} is not a commit`, "a run needs one to start from");
  }
  const choices: Choices = {
    tracker: request.tracker ?? config.tracker ?? "markdown",
    runner: request.runner ?? config.runner,
    strategist: request.strategist ?? config.strategist ?? DEFAULT_ROLES.strategist,
    builders: request.builders ?? config.builders ?? DEFAULT_ROLES.builders,
  };
  for (const role of [choices.strategist, choices.builders, ...Object.values(config.when ?? {})]) {
    resolveRole(role, config, hosts);
  }
  if (choices.runner === "actions" && await readFromTree(home, from, WORKFLOW_FILE) === undefined) {
    const fix = `dualring factory workflow > ${WORKFLOW_FILE}; then commit it`;
    throw refused(`Builders on Actions need ${WORKFLOW_FILE}`, fix);
  }
  const tracker = trackerFor(home, name, choices.tracker, config);
  const author = await tracker.preflight();
  const git = userGit(home.root);
  const branch = factoryBranch(name);
  const journal = journalOf(home, name);

  Deno.mkdirSync(runStatePath(home, name, "."), { recursive: true });
  return await withLock(runStatePath(home, name, "publish.lock"), async () => {
    // An intake that was cut short leaves only a branch with no work of its own.
    const left = await branchHead(home, branch);
    const used = left && (await mergesIn(home, `${from}..${left}`)).length > 0;
    const foreign = left && await git(["merge-base", from, left]).catch(() => "") !== from;
    const known = journal.read().intake || exists(join(home.root, runFolder(name), "manifest.md"));
    const shipped =
      (await listTree(home, from, [issuesFolder(name), freezeRecordPath(name)])).length > 0;
    if (known || used || foreign || shipped) {
      throw refused(`The name ${name} is taken by another run or branch`, "choose another name");
    }
    if (!left) await git(["branch", "--no-track", branch, from]);
    // Builders' hooks and the merge gates read their rules from the branch.
    const base = await commitOn(home, branch, "Add dualring's config", async (head) => {
      const text = readText(join(home.root, CONFIG_FILE)) ?? "{}\n";
      return await readFromTree(home, head, CONFIG_FILE) === undefined
        ? { [CONFIG_FILE]: text }
        : {};
    });
    const body = trackingBody(name, request.goal);
    const tracking = await tracker.find(body, author) ??
      await tracker.create({ slug: name, title: titleOf(request.goal), body, blockedBy: [] });
    const full = await git(["rev-parse", "--symbolic-full-name", request.from ?? "HEAD"]);
    const baseBranch = /^refs\/(?:heads|remotes\/[^/]+)\/(.*)/.exec(full)?.[1] ?? null;
    const lane = request.fast ? "architect-fast" : "architect";
    const intake = { ...choices, goal: request.goal, lane, tracking, base, baseBranch } as const;
    const spec = request.spec ?? await readFromTree(home, from, specPath(name));
    if (spec) writeAtomic(join(home.root, runFolder(name), "spec.md"), spec);
    journal.append({ type: "started", intake, author });
    const run = new Run(home, name, config, hosts);
    writeManifest(run);
    return run;
  });
}
