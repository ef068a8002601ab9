import { resolve } from "pathe";
import { assign } from "../../factory/assignment.ts";
import { preflight } from "../../factory/merge/preflight.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { preflightConfigSchema } from "../../factory/schema.ts";
import { findObject } from "../../git/objects.ts";
import { findRepo, statePath } from "../../git/repo.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { readConfig, typed } from "./typed.ts";

export default command({
  summary: "Make a job's worktree and branch at the dispatch head, and verify them",
  details: "CONFIG is JSON: see schemas/preflight-config.schema.json. Exits 0, or 5 with " +
    "nothing left behind.",
  example: "dualring factory preflight preflight.json",
  operands: ["<config>"],
  run: ([file]) =>
    typed("PREFLIGHT: FAIL", async () => {
      const given = readConfig(preflightConfigSchema, file);
      const home = findRepo(given.repo_root);
      const commit = given.dispatch_head ?? given.freeze_sha;
      for (const sha of new Set([given.freeze_sha, commit])) {
        if (await findObject(home, sha, "commit") === sha) continue;
        throw badInput(`${sha} is not the full id of a commit in ${home.root}`);
      }
      statePath(home);
      const path = resolve(home.root, given.worktree);
      const request = { path, commit, branch: given.job_branch, files: given.require_files };
      const worktree = await preflight(home, request, await factoryConfig(home));
      assign(worktree, { base: commit, freeze: given.freeze_sha, mayTouch: given.may_touch });
      return {
        json: { outcome: "ok", worktree: worktree.root, head: commit },
        text: `PREFLIGHT: OK worktree=${worktree.root} head=${commit}`,
      };
    }),
});
