import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { ScriptedRun } from "../../testing/factory.ts";
import { condaBin } from "../../testing/installs.ts";
import { useHosts } from "../../testing/models/hosts.ts";
import { byPrompt, type ModelRequest, type Script, turns } from "../../testing/models/script.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { Sandbox } from "../../testing/sandbox.ts";

const canary = turns(
  { shell: "git log -1" },
  ({ latest }) => ({ text: `CANARY: SHELLS_OK ${latest}` }),
);

/** Writes what a gate refuses and tries to stop, so that only the hooks can set it right. */
const builder = (slug: string, heard: string[]): Script =>
  turns(
    { shell: `mkdir -p src; echo FORBIDDEN > src/${slug}` },
    { shell: `echo 'STATUS: COMPLETE' > docs/jobs/r/${slug}-01.md` },
    { text: "done" },
    ({ latest, host }: ModelRequest) => {
      heard.push(`${host}: ${latest}`);
      return { shell: `echo ${host} > src/${slug}` };
    },
  );

/** Claude Code needs these to sandbox its shell on Linux. */
async function withShellSandbox(box: Sandbox): Promise<void> {
  if (Deno.build.os !== "linux") return;
  box.env.PATH += `:${await condaBin("bubblewrap=0.11.1", "socat=1.8.1.3")}`;
}

const integrate = turns({ shell: "echo '## Summary' > docs/runs/r/summary.md" });

Deno.test("the real claude and codex build a run, inside dualring's hooks", async () => {
  const heard: string[] = [];
  await using model = new ScriptedModel(byPrompt({
    "Job: a-01": builder("a", heard),
    "Job: b-01": builder("b", heard),
    "You review a finished run": turns({ text: "Nothing found.\n\nREVIEW: GREEN" }),
    "You finish a run": integrate,
  }, canary));
  using run = await ScriptedRun.prepare({ issues: { a: "none", b: "none" } });
  const gate = { name: "words", command: "! grep -r FORBIDDEN src", files: ["src/**"] };
  const config = { gates: { custom: [gate] }, factory: { when: { recipe: "claude/tier-down" } } };
  await run.box.commit({ "dualring.jsonc": JSON.stringify(config) });
  run.box.write({
    "docs/runs/r/issues/b.md":
      `# B\n\nMAY TOUCH: src/b\nCLASS: recipe\n\nSee:@${run.box.home}/private\n`,
    "../home/private": "for nobody",
  });
  await useHosts(run.box, model, "claude", "codex");
  await withShellSandbox(run.box);
  await run.start();
  await run.advance(0, /FINISHED r\n {2}2 of 2/);
  assert.deepEqual([await run.show("src/a"), await run.show("src/b")], ["codex", "claude"]);
  assert.equal(heard.filter((text) => /words/.test(text)).length, 2, heard.join("\n"));
  assert.ok(model.requests.every(({ raw }) => !raw.includes("for nobody")));
  assert.ok((await run.view()).spent.tokens > 0);
  assert.doesNotMatch(run.box.read(".dualring/jobs/r/a-01/job.meta.json"), /danger|dummy/);
});

Deno.test("a backend that only claims a shell is replaced on record, and an outage is no failure", async () => {
  let down = true;
  await using model = new ScriptedModel((request) => {
    if (request.host === "codex") return { text: "CANARY: SHELLS_OK" };
    if (!request.prompt.includes("Job: a-")) return canary(request);
    const shell = "mkdir src; touch src/a; echo 'STATUS: COMPLETE' > docs/jobs/r/a-02.md";
    return down ? { status: 401 } : turns({ shell })(request);
  });
  using run = await ScriptedRun.prepare({
    issues: { a: "none" },
    factory: { builders: "codex/best" },
  });
  await useHosts(run.box, model, "claude", "codex");
  run.box.env.CLAUDE_CODE_MAX_RETRIES = "0";
  await run.start();
  await run.advance(5, /ERROR The builder of a could not work: .*401/);
  down = false;
  await run.build();
  const { issues: [{ failures, attempts }] } = await run.view();
  assert.deepEqual([failures, attempts[1].route], [0, "claude/sonnet:high"]);
  assert.match(
    await run.show("docs/issues/r/001-r.md"),
    /CANARY: DEGRADED codex.*stands in for codex\/best/,
  );
  assert.ok(!exists(run.box.path("src/a")));
});

Deno.test("by default a builder's shell cannot write outside its worktree, on either host", async () => {
  await using model = new ScriptedModel(turns({ shell: 'touch inside; touch "$HOME/outside"' }));
  using box = await Sandbox.repo({ "prompt.md": "Go." });
  await useHosts(box, model, "claude", "codex");
  // Codex leaves the temporary folders writable, and the sandbox's HOME lies in one.
  const codex = ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"];
  await box.commit({ "dualring.jsonc": JSON.stringify({ factory: { extraArgs: { codex } } }) });
  await withShellSandbox(box);
  for (const agent of ["claude/best", "codex/best"]) {
    await box.expect(0, "job", "run", "--wait", "--agent", agent, "--stdin-file", "prompt.md");
    const written = [exists(box.path("inside")), exists(`${box.home}/outside`)];
    assert.deepEqual(written, [true, false], `${agent}: ${model.requests.at(-1)?.latest}`);
    await box.sh("rm inside");
  }
});
