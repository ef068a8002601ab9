import { formIn, onDisk } from "../../anchors/forms.ts";
import { freezeAnchor } from "../../anchors/freeze.ts";
import { recordOf } from "../../anchors/kinds.ts";
import { isError } from "../../anchors/problems.ts";
import { entriesSince, lifts } from "../../anchors/record.ts";
import { requireIntact } from "../../anchors/standing.ts";
import { reviseBlueprint } from "../../loop/control.ts";
import { command, type Output } from "../command.ts";
import { describeProblems, lintOutput, problemsOf } from "./problems.ts";
import { type Target, targetOf } from "./target.ts";

export async function freeze({ repo, path, task, bases }: Target): Promise<Output> {
  await requireIntact(repo, onDisk(repo, path), bases);
  const problems = await problemsOf(repo, path);
  if (problems.some(isError)) return lintOutput(path, problems);
  const { version, changed } = await freezeAnchor(repo, path, bases);
  const pinned = task?.blueprint && await formIn(repo, task.blueprint.pinned, path);
  const revised = pinned && entriesSince(pinned.record, onDisk(repo, path).record).some(lifts);
  if (revised) await reviseBlueprint(repo, path, version);
  const said = changed
    ? `Froze ${path}${version ? ` as ${version}` : ""}. Commit it with ${recordOf(path)}.`
    : `${path} is frozen already.`;
  return {
    json: { ok: true, file: path, record: recordOf(path), version, changed, problems },
    text: [
      ...describeProblems(path, problems),
      said,
      ...revised ? ["The task goes on with it. Run `dualring check`."] : [],
    ].join("\n"),
  };
}

export default command({
  summary: "Freeze a blueprint, plan queue, DESIGN.md, OpenAPI document or check file",
  details: "Lints first. After a revision it counts the version up and reopens the task.",
  example: "dualring blueprint freeze docs/intent-blueprints/add-login-v1.blueprint.md",
  operands: ["[file]"],
  run: ([file]) => freeze(targetOf(file)),
});
