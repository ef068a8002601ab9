import assert from "node:assert/strict";
import { EVERY_HOST, everythingIn } from "../../testing/armed.ts";
import { prompted, sample } from "../../testing/sample.ts";
import { DUALRING, Sandbox } from "../../testing/sandbox.ts";

const LOCAL = ".claude/settings.local.json";

Deno.test("doctor runs every host's hooks, changes nothing, and knows when one last fired", async () => {
  using box = await sample();
  await box.expect(0, "arm", ...EVERY_HOST);
  const before = everythingIn(box);
  const { json } = await box.expect(1, "doctor", "--json");
  assert.deepEqual(everythingIn(box), before);
  assert.equal(json.checks.filter(({ detail }) => /hooks in .* ran/.test(detail)).length, 4);
  const failed = json.checks.filter(({ status }) => status === "fail");
  assert.deepEqual(failed.map(({ name }) => name), ["Codex trust"]);
  assert.match(failed[0].fix, /\/hooks/);

  await box.expect(
    0,
    "arm",
    "--revert",
    "--apply",
    "--host",
    "codex",
    "--host",
    "gemini",
    "--host",
    "cursor",
  );
  await prompted(box);
  assert.match((await box.expect(0, "doctor")).stdout, /Claude Code: a hook last fired at \d/);
});

Deno.test("doctor names each fault with its fix, and shows no token", async () => {
  using box = await Sandbox.repo({
    "dualring.jsonc": '{"review": {"hetero": ["deepseek"]}}',
    "ruff.toml": "",
    "a.py": "",
  });
  await box.expect(0, "arm", "--host", "claude");
  const doctor = async (PATH = box.env.PATH) => {
    const { code, stdout } = await box.call([DUALRING, "doctor"], { env: { PATH } });
    assert.equal(code, 1, stdout);
    return stdout;
  };
  box.write({ [`${box.home}/.claude/settings.json`]: '{"disableAllHooks": true}' });
  const said = await doctor("/usr/bin:/bin");
  assert.match(said, /FAIL +PATH: dualring is not on PATH.*\n +fix: .*export PATH=\S+\/dist:/);
  assert.match(said, /FAIL +Claude Code: hooks are disabled by disableAllHooks in ~\/\.claude/);
  assert.match(said, /FAIL +ruff: .*not installed\n +fix: pip install ruff/);
  assert.match(said, /FAIL +tokens: .*DEEPSEEK_ANTHROPIC_AUTH_TOKEN/);

  box.write({ ".env.dualring": "DEEPSEEK_ANTHROPIC_AUTH_TOKEN=secret-token\n" });
  box.write({
    [LOCAL]: box.read(LOCAL).replaceAll("dualring hook claude", "true dualring hook claude"),
  });
  const later = await doctor();
  assert.match(later, /ok +tokens: set for deepseek/);
  assert.doesNotMatch(later, /secret-token/);
  assert.match(later, /the PreToolUse hook let an edit of dualring\.jsonc through/);

  box.write({ [LOCAL]: box.read(LOCAL).replace('"Stop"', '"Other"') });
  assert.match(await doctor(), /no hook for Stop\n +fix: dualring arm --host claude/);
});

Deno.test("doctor tells a repository that is not armed to arm", async () => {
  using box = await Sandbox.repo();
  assert.match((await box.expect(1, "doctor")).stdout, /no dualring\.jsonc.*\n +fix: dualring arm/);
});

Deno.test("arm and doctor say when a host would not read the hooks that are there", async () => {
  using box = await sample({ [LOCAL]: "// mine\n{}\n" });
  const { stdout } = await box.expect(0, "arm", "--host", "claude");
  assert.match(stdout, /FAIL +Claude Code: it cannot read .*local\.json, which has a comment/);

  await box.sh(
    "git rm -qf .claude/*.json; git commit -qm x; dualring arm; git worktree add -q ../w",
  );
  const linked = (...args: string[]) => box.call([DUALRING, ...args], { cwd: "../w" });
  assert.match((await linked("doctor")).stdout, /ok +Claude Code: 9 hooks/);
  assert.match(
    (await linked("arm", "--host", "codex")).stdout,
    /FAIL +Codex: in a linked worktree/,
  );
});

Deno.test("a worktree that lacks the uncommitted config is told that the defaults apply", async () => {
  using box = await Sandbox.repo({ "a.md": "" });
  await box.sh("dualring arm; git worktree add -q ../w");
  const linked = (...args: string[]) => box.call([DUALRING, ...args], { cwd: "../w" });
  assert.match((await linked("doctor")).stdout, /warn +config: only the main checkout has/);
  assert.match((await linked("arm", "--revert", "--apply")).stdout, /main checkout is still armed/);
});

Deno.test("doctor and arm name an edit that leaves a hook idle, or loses its whole file", async () => {
  using box = await Sandbox.repo();
  await box.expect(0, "arm", "--host", "claude", "--host", "codex", "--host", "gemini");
  const edit = (file: string, change: (settings) => void) => {
    const settings = JSON.parse(box.read(file));
    change(settings);
    box.write({ [file]: JSON.stringify(settings) });
  };
  edit(LOCAL, (settings) => {
    settings.env = 5;
    settings.hooks.PreToolUse[0].matcher = "Writ";
    settings.hooks.PostToolUse[0].matcher = "Write|Edit|Bash";
    settings.hooks.Stop[0].hooks[0].async = true;
  });
  edit(".codex/hooks.json", (settings) => {
    settings.$schema = "x";
    settings.hooks.PreToolUse[0].matcher = "Edit|Bash";
    settings.hooks.Stop[0].hooks[0].command = "dualring hook codex >/dev/null";
  });
  edit(".gemini/settings.json", ({ hooks }) => hooks.AfterAgent[0].hooks[0].timeout = 600);
  await box.sh("rm .codex/agents/dualring-reviewer.toml");

  const { stdout: diagnosed } = await box.expect(1, "doctor");
  assert.match(diagnosed, /FAIL +Codex: the Stop hook does not pass dualring's answer on/);
  assert.match(diagnosed, /warn +Codex: \S+dualring-reviewer\.toml is missing/);
  for (const said of [diagnosed, (await box.expect(0, "arm")).stdout]) {
    assert.match(said, /FAIL +Claude Code: it ignores all of .* "env" that is not an object/);
    assert.match(said, /FAIL +Claude Code: the PreToolUse hook has a matcher that misses Write/);
    assert.match(said, /warn +Claude Code: the PostToolUse hook .* misses NotebookEdit/);
    assert.match(said, /FAIL +Claude Code: the Stop hook is async/);
    assert.match(said, /FAIL +Codex: it ignores all of .* the unknown key "\$schema"/);
    assert.match(said, /FAIL +Gemini CLI: the AfterAgent hook has a timeout of 600, not 600000/);
    assert.doesNotMatch(said, /Codex: the PreToolUse/);
  }
});
