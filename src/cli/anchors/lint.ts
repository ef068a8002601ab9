import { join } from "pathe";
import { findRepo } from "../../git/repo.ts";
import { stat } from "../../system/files.ts";
import { command } from "../command.ts";
import { lintOutput, problemsOf } from "./problems.ts";
import { pathFrom, targetOf } from "./target.ts";

export default command({
  summary: "Say what is wrong with a blueprint",
  details: "Exits 1 for an error, and 2 for a file that cannot be used at all.",
  example: "dualring blueprint lint docs/intent-blueprints/add-login-v1.blueprint.md",
  operands: ["[file]"],
  async run([file]) {
    const repo = findRepo();
    // A draft may be linted wherever in the project it lies.
    const draft = file && pathFrom(repo, file);
    const path = draft && stat(join(repo.root, draft))?.isFile ? draft : targetOf(file).path;
    return lintOutput(path, await problemsOf(repo, path));
  },
});
