import { join } from "pathe";
import { CONFIG_FILE, type Repo } from "../../git/repo.ts";
import { hasConfig } from "../../hooks/armed.ts";
import { HOST_NAMES } from "../../hosts/setups.ts";
import { readState } from "../../loop/store.ts";
import { exists } from "../../system/files.ts";
import { someOf } from "../../system/text.ts";
import { planArming } from "../arm.ts";
import { wiredFiles } from "../hooks.ts";
import { readReceipt } from "../receipt.ts";
import type { Check } from "../schema.ts";
import { attempt, fail, ok, warn } from "./check.ts";
import { checkHost, checkoutFor, hasPlugin } from "./hosts.ts";
import { checkGit, checkNesting, checkPath } from "./install.ts";
import { checkReviewer, checkSecrets, checkTokens, checkTools, configOf } from "./project.ts";

function checkConfig(repo: Repo): Check[] {
  if (!hasConfig(repo)) {
    return [fail("config", `there is no ${CONFIG_FILE}, so hooks do nothing`, "dualring arm")];
  }
  if (!exists(join(repo.root, CONFIG_FILE))) {
    const detail = `only the main checkout has ${CONFIG_FILE}, so this worktree has the defaults`;
    return [warn("config", detail, "commit it, and bring that commit into this branch")];
  }
  configOf(repo);
  return [ok("config", `${CONFIG_FILE} is valid`)];
}

/** After an upgrade, what arm wrote may be behind. A file that someone deleted is their choice. */
async function checkFreshness(repo: Repo): Promise<Check[]> {
  if (!readReceipt(repo)) return [];
  const stale = (await planArming(repo)).changes.list()
    .filter(({ action }) => action !== "create").map(({ path }) => path);
  return stale.length > 0 ? [warn("set-up", `out of date: ${someOf(stale)}`, "dualring arm")] : [];
}

function checkJournal(repo: Repo): Check[] {
  if (exists(repo.state)) readState(repo);
  return [];
}

/** Whether hooks and tools really work here. It changes nothing. */
export async function diagnose(repo: Repo): Promise<Check[]> {
  const armed = readReceipt(repo)?.hosts ?? [];
  const hosts = HOST_NAMES.filter((name) =>
    armed.includes(name) || hasPlugin(repo, name) ||
    [repo, checkoutFor(repo, name)].some((place) => wiredFiles(place, name).length > 0)
  );
  const none = fail("hosts", "no host has dualring's hooks here", "dualring arm");
  const steps: [string, () => Check[] | Promise<Check[]>][] = [
    ["PATH", () => checkPath(repo.root)],
    ["git", () => checkGit(repo.root)],
    ["environment", checkNesting],
    ["config", () => checkConfig(repo)],
    ["journal", () => checkJournal(repo)],
    [
      "hosts",
      async () =>
        hosts.length > 0
          ? (await Promise.all(hosts.map((name) => checkHost(repo, name)))).flat()
          : [none],
    ],
    ["set-up", () => checkFreshness(repo)],
    ["gates", () => hasConfig(repo) ? checkTools(repo) : []],
    ["reviewer", () => checkReviewer(configOf(repo))],
    ["tokens", () => checkTokens(repo, configOf(repo))],
    ["secrets", () => checkSecrets(repo)],
  ];
  const checks = (await Promise.all(steps.map(([name, step]) => attempt(name, step)))).flat();
  // One fault, such as a bad config, stops several steps with the same words.
  return checks.filter(({ status, detail }, at) =>
    status !== "fail" || checks.findIndex((other) => other.detail === detail) === at
  );
}
