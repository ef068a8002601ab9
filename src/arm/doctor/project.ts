import { join } from "pathe";
import { type Config, parseConfig } from "../../config/schema.ts";
import { listGates } from "../../gates/inventory.ts";
import type { GateListing } from "../../gates/schema.ts";
import { userGit } from "../../git/git.ts";
import { CONFIG_FILE, type Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { chosenSeats } from "../../review/seats.ts";
import { setting } from "../../review/variables.ts";
import { AGENT_HOSTS } from "../../system/agent.ts";
import { exists, readText } from "../../system/files.ts";
import { someOf } from "../../system/text.ts";
import { which } from "../../system/which.ts";
import { SECRETS_FILES } from "../ignores.ts";
import type { Check } from "../schema.ts";
import { leavingNoState } from "../survey.ts";
import { fail, ok, warn } from "./check.ts";

export const configOf = ({ root }: Repo): Config =>
  parseConfig(readText(join(root, CONFIG_FILE)) ?? "", CONFIG_FILE);

/** The gates of the working tree as it is. */
export const gatesOf = (repo: Repo): Promise<GateListing[]> =>
  leavingNoState(
    repo,
    async (seen) => await listGates(seen, (await workingTree(seen)).tree, configOf(repo)),
  );

export async function checkTools(repo: Repo): Promise<Check[]> {
  const gates = await gatesOf(repo);
  const running = gates.filter(({ state }) => state === "runs").map(({ gate }) => gate);
  const missing = gates.filter(({ state }) => state === "missing")
    .map(({ gate, why, install }) => fail(gate, `${why}, but not installed`, install));
  if (running.length > 0) return [ok("gates", someOf(running, 12)), ...missing];
  if (missing.length > 0) return missing;
  return [warn("gates", "no tool is adopted, so nothing examines a change", "dualring gate list")];
}

export function checkReviewer({ review: { via } }: Config): Check[] {
  if (via === "subagent") return [ok("reviewer", "the host's own subagent")];
  const wanted = via === "auto" ? AGENT_HOSTS : [via];
  const found = wanted.find((program) => which(program));
  if (found) return [ok("reviewer", `${found}, at ${which(found)}`)];
  const detail = `${wanted.join(" or ")} is not on PATH, so \`dualring review\` cannot run`;
  return [warn("reviewer", detail, "install it, and log in")];
}

/** Only the profiles that the project or the person has chosen need a token. None is shown. */
export function checkTokens(repo: Repo, { review }: Config): Check[] {
  const chosen = setting(repo.root, ["HETERO"], "PROFILE");
  if (!chosen && review.hetero.length === 0) return [];
  const ask = (profiles: string[]) =>
    chosenSeats(
      repo.root,
      ["HETERO"],
      { profiles, model: undefined, limits: {}, dryRun: false },
      review,
    );
  const names = new Set([...ask([]), ...ask(review.hetero)].map(({ name }) => name));
  return [ok("tokens", `set for ${[...names].join(", ")}`)];
}

export async function checkSecrets({ root, git }: Repo): Promise<Check[]> {
  const present = SECRETS_FILES.filter((file) => git && exists(join(root, file)));
  const checks = present.map(async (file) => {
    const ask = (...args: string[]) => userGit(root).maybe([...args, "--", file]);
    if (await ask("ls-files")) {
      return [
        warn("secrets", `${file} is committed`, `if it holds a secret: git rm --cached ${file}`),
      ];
    }
    return await ask("check-ignore")
      ? []
      : [warn("secrets", `git does not ignore ${file}`, "dualring arm")];
  });
  return (await Promise.all(checks)).flat();
}
