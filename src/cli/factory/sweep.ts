import { checkedSlug, homeOf } from "../../factory/layout.ts";
import { sweep } from "../../factory/merge/sweep.ts";
import { findRepo } from "../../git/repo.ts";
import { command } from "../command.ts";
import { typed } from "./typed.ts";

export default command({
  summary: "Remove a run's merged and deferred worktrees",
  details: "Live jobs and unmerged work are left alone. Exits 0, 2 if a worktree could not be " +
    "removed, 5 on an error.",
  example: "dualring factory sweep login",
  operands: ["<run>"],
  options: { "repo-root": { value: "DIR", help: "the repository, if not the present one" } },
  run: ([run], flags) =>
    typed("SWEEP: ERROR", async () => {
      const swept = await sweep(homeOf(findRepo(flags["repo-root"])), checkedSlug(run, "a run"));
      const partial = swept.locked.length > 0;
      const left = (["locked", "live", "unmerged"] as const).filter((key) => swept[key].length > 0)
        .map((key) => ` ${key}=${swept[key].join(",")}`).join("");
      const text = `SWEEP: ${partial ? "PARTIAL" : "OK"} removed=${swept.removed.length}${left}`;
      return { json: swept, text, exit: partial ? 2 : 0 };
    }),
});
