import { userGit } from "../../git/git.ts";
import { isAncestor } from "../../git/moves.ts";
import { findObject } from "../../git/objects.ts";
import { findRepo } from "../../git/repo.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { typed } from "./typed.ts";

export default command({
  summary: "Bring a worktree that someone else made forward to the dispatch head",
  details: "Exits 0 when HEAD is there, 2 if it is ahead or elsewhere, 5 on an error.",
  example: "dualring factory ffcheck 4f2a9c1",
  operands: ["<sha>"],
  run: ([sha]) =>
    typed("FFCHECK: ERROR", async () => {
      const repo = findRepo();
      const git = userGit(repo.root);
      const expected = await findObject(repo, sha, "commit");
      if (!expected) throw badInput(`${sha} is not a commit of this repository`);
      const head = await git(["rev-parse", "HEAD"]);
      if (!await isAncestor(repo, head, expected)) {
        const text = `FFCHECK: DIVERGED head=${head} expected=${expected}`;
        return { json: { outcome: "diverged", head, expected }, text, exit: 2 };
      }
      if (head !== expected) await git(["merge", "-q", "--ff-only", expected]);
      return {
        json: { outcome: "ok", head: expected },
        text: `FFCHECK: OK ${expected.slice(0, 7)}`,
      };
    }),
});
