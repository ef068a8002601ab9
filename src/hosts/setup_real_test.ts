/** The traps of setting up real hosts: the plugin, subfolders, worktrees and Codex's trust. */
import assert from "node:assert/strict";
import { join } from "pathe";
import { PLUGIN_FILES } from "../arm/plugin-files.ts";
import { runHost, useHosts } from "../testing/models/hosts.ts";
import { turns } from "../testing/models/script.ts";
import { ScriptedModel } from "../testing/models/server.ts";
import { sample } from "../testing/sample.ts";
import { PROJECT, type Sandbox } from "../testing/sandbox.ts";
import { listCodexHooks } from "./codex/hook-list.ts";

const SKILL = Object.keys(PLUGIN_FILES).find((path) => path.startsWith("skills/")).split("/")[1];
const times = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** Writes a fault into a file, tries to stop, and mends it. */
const slip = (path: string) => [
  { write: path, content: "BADword\n" },
  { text: "Done." },
  { write: path, content: "mended\n" },
];

function assertEachHookActedOnce(model: ScriptedModel): void {
  const [start, edited, stopped] = model.requests.splice(0).slice(-4);
  assert.equal(times(start.raw, /dualring checks this repository/g), 1);
  assert.equal(times(edited.latest, /fix what this change broke/g), 1, edited.latest);
  assert.match(stopped.latest, /not done: 1 blocker/);
}

const blocksIn = (box: Sandbox, root = ".") =>
  times(box.read(join(root, ".dualring/journal.jsonl")), /"answer":"blocked"/g);

const INSTALL = {
  claude: 'claude plugin marketplace add "$M" && claude plugin install dualring@dualring',
  codex: "sed -i 's/^plugins = false/plugins = true/' ~/.codex/config.toml; " +
    'codex plugin marketplace add "$M" && codex plugin add dualring@dualring',
};

for (const host of ["claude", "codex"] as const) {
  Deno.test(`the plugin installs and fires in the real ${host}, and with arm nothing fires twice`, async () => {
    using box = await sample();
    await using model = new ScriptedModel(turns(...slip(box.path("b.txt"))));
    await useHosts(box, model, host);
    const env = { M: PROJECT };
    if (host === "claude") {
      await box.sh('for d in "$M" "$M/plugin"; do claude plugin validate --strict "$d"; done', {
        env,
      });
    }
    await box.sh(INSTALL[host], { env });

    const alone = await runHost(box, host, "go");
    assert.doesNotMatch(
      alone.stdout,
      /"message":"(?!`--dangerously)/,
      "Codex complains of nothing",
    );
    assert.match(model.requests[0].raw, new RegExp(`dualring:${SKILL}`));
    assertEachHookActedOnce(model);

    await box.sh(`rm b.txt; dualring arm --shared --host ${host}`);
    await runHost(box, host, "go");
    assertEachHookActedOnce(model);
    assert.equal(blocksIn(box), 2);
  });
}

Deno.test("the real Claude Code fires on the right root from a subfolder, and in a worktree", async () => {
  using box = await sample({ "sub/c.txt": "" });
  await using model = new ScriptedModel(turns(...slip(box.path("sub/b.txt"))));
  await useHosts(box, model, "claude");
  await box.expect(0, "arm", "--shared");
  await runHost(box, "claude", "go", { cwd: "sub" });
  assert.match(model.requests[0].raw, /L1 Constitution/);
  assert.match(model.requests[0].raw, new RegExp(SKILL));
  assertEachHookActedOnce(model);

  const worktree = ".claude/worktrees/w";
  const enter = { tool: "EnterWorktree", input: { name: "w" } };
  model.script = turns(enter, ...slip(box.path(`${worktree}/b.txt`)));
  await runHost(box, "claude", "go");
  assert.match(model.requests[2].latest, /\bb\.txt:1/);
  assert.deepEqual([blocksIn(box), blocksIn(box, worktree)], [1, 1]);
});

Deno.test("doctor tells whether the real Codex trusts the hooks", async () => {
  using box = await sample();
  await using model = new ScriptedModel(turns(...slip(box.path("b.txt"))));
  await useHosts(box, model, "codex");
  await box.expect(0, "arm");
  assert.match((await box.expect(1, "doctor")).stdout, /Codex skips 7 hooks: untrusted\n.*\/hooks/);

  // What /hooks writes when a person approves them.
  const own = Object.fromEntries(Object.keys(Deno.env.toObject()).map((name) => [name, undefined]));
  const hooks = await listCodexHooks(box.root, [], { ...own, ...box.env });
  const config = join(box.home, ".codex/config.toml");
  const trust = hooks.map((hook) =>
    `[hooks.state."${hook.key}"]\ntrusted_hash = "${hook.currentHash}"\n`
  );
  box.write({ [config]: box.read(config) + trust.join("") });
  await box.call(["codex", "exec", "--json"], { stdin: "go" });
  assertEachHookActedOnce(model);
  assert.match((await box.expect(0, "doctor")).stdout, /Codex trusts the hooks\n.*last fired/);

  box.write({ ".codex/hooks.json": box.read(".codex/hooks.json").replace("600", "599") });
  assert.match((await box.expect(1, "doctor")).stdout, /Codex skips 1 hook: modified/);
});
