import { join } from "pathe";
import { configSchema } from "../config/schema.ts";
import { Ring } from "../gates/ring.ts";
import type { TestOptions, TestRun } from "../gates/tests/run.ts";
import { Suite } from "../gates/tests/suite.ts";
import { findRepo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { decode } from "../system/files.ts";
import { PROJECT, type Sandbox } from "./sandbox.ts";

interface Request extends TestOptions {
  /** Run the last commit in a scratch checkout, not the worktree. */
  base?: boolean;
}

const DENO_DIR = Deno.env.get("DENO_DIR");

/**
 * The whole report of the first suite that a sandbox's uncommitted change reaches, which no command
 * prints. It runs in a process of its own, to have the sandbox's environment.
 */
export async function testRunIn(box: Sandbox, request: Request = {}): Promise<TestRun> {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  const cache = DENO_DIR ?? JSON.parse(decode(stdout)).denoDir;
  const called = await box.call([
    ...["deno", "run", "--allow-all", `--config=${join(PROJECT, "deno.json")}`],
    ...[import.meta.filename ?? "", JSON.stringify(request)],
  ], { env: { DENO_DIR: cache } });
  return called.json;
}

/** Each test's outcome, by id. */
export const outcomes = (run: TestRun): Record<string, string> =>
  Object.fromEntries(run.tests.map(({ id, outcome }) => [id, outcome]));

if (import.meta.main) {
  const { base, ...options }: Request = JSON.parse(Deno.args[0] ?? "");
  const repo = findRepo();
  const { tree } = await workingTree(repo);
  const head = await new Deno.Command("git", { args: ["rev-parse", "HEAD^{tree}"] }).output();
  const config = configSchema.parse({});
  const ring = await Ring.open({
    repo,
    base: decode(head.stdout).trim(),
    tree,
    config,
    slow: true,
  });
  const [plan] = ring.plan.suites;
  if (!plan) throw new Error("the change reaches no tests");
  const suite = new Suite(ring, plan);
  console.log(JSON.stringify(await suite[base ? "base" : "head"]({ ...options, again: true })));
  await ring.close();
}
