import assert from "node:assert/strict";
import { loadConfig } from "../config/load.ts";
import { Ring } from "../gates/ring.ts";
import type { TestRun } from "../gates/tests/run.ts";
import { type RunOptions, Suite } from "../gates/tests/suite.ts";
import { treeOf } from "../git/objects.ts";
import { findRepo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { nodeBin, nodeModules, virtualenv } from "./installs.ts";
import type { Sandbox } from "./sandbox.ts";

/** A virtualenv with every Python tool that the gates drive. It has no pytest plugin. */
export const pythonTools = (): Promise<string> =>
  virtualenv(
    "ruff==0.17.8",
    "pytest==9.2.0",
    "mypy==2.5.0",
    "pyright==1.1.414",
    "import-linter==2.18",
    "uv==0.14.0",
  );

/** A `node_modules` folder with every JavaScript tool that the gates drive. */
export const webTools = (): Promise<string> =>
  nodeModules(
    "eslint@10.17.0",
    "prettier@3.10.3",
    "typescript@7.1.2",
    "vitest@5.1.2",
    "@vitest/coverage-v8@5.1.2",
    "jest@30.5.2",
    "@biomejs/biome@2.6.12",
    "oxlint@1.100.0",
    "oxfmt@0.84.0",
    "dependency-cruiser@18.9.1",
  );

function link(box: Sandbox, target: string, name: string): void {
  Deno.symlinkSync(target, box.path(name));
  Deno.mkdirSync(box.path(".git/info"), { recursive: true });
  Deno.writeTextFileSync(box.path(".git/info/exclude"), `/${name}\n`, { append: true });
}

/** Puts Node.js on the sandbox's PATH. */
export async function equipNode(box: Sandbox): Promise<void> {
  box.env.PATH = `${box.env.PATH?.replace(":", `:${await nodeBin()}:`)}`;
}

/** Gives a sandbox's repository an ignored `.venv` with the Python tools. It is not active. */
export async function equipPython(box: Sandbox): Promise<void> {
  link(box, await pythonTools(), ".venv");
}

/** Gives a sandbox's repository an ignored `node_modules` of its own with the JavaScript tools. */
export async function equipWeb(box: Sandbox, modules?: string): Promise<void> {
  modules ??= await webTools();
  await equipNode(box);
  Deno.mkdirSync(box.path("node_modules"), { recursive: true });
  for (const { name } of Deno.readDirSync(modules)) {
    if (!/^\.(vite|cache)/.test(name)) link(box, `${modules}/${name}`, `node_modules/${name}`);
  }
  Deno.writeTextFileSync(box.path(".git/info/exclude"), "node_modules\n", { append: true });
}

/** Runs a repository's first suite in its worktree, with options that no command exposes. */
export async function runSuiteIn(box: Sandbox, options: RunOptions): Promise<TestRun> {
  const repo = findRepo(box.root);
  const [base, { tree }] = await Promise.all([treeOf(repo, "HEAD"), workingTree(repo)]);
  const ring = await Ring.open({ repo, base, tree, config: await loadConfig(repo), slow: true });
  const [plan] = ring.plan.suites;
  assert.ok(plan, "the change reaches no tests");
  plan.job.settings.env = { PATH: `${box.path("node_modules/.bin")}:${box.env.PATH}` };
  return await new Suite(ring, plan).head(options).finally(() => ring.close());
}
