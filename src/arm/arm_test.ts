import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { exists } from "../system/files.ts";
import { Agent } from "../testing/agent.ts";
import { EVERY_HOST, everythingIn } from "../testing/armed.ts";
import { prompted, sample } from "../testing/sample.ts";
import { DUALRING, Sandbox } from "../testing/sandbox.ts";
import { sealed } from "./sealed.ts";

const LOCAL = ".claude/settings.local.json";
const REVERT = ["arm", "--revert", "--apply"];
const has = (box: Sandbox, path: string) => exists(box.path(path));

const PROJECTS = {
  "api/pyproject.toml": '[project]\nname = "shop-api"\n',
  "api/src/shop/__init__.py": "",
  "web/package.json": "{}\n",
  "web/packages/ui/package.json": "{}\n",
  "web/index.js": "",
};

Deno.test("arming and reverting leaves every byte, mode and folder as it was", async () => {
  const one = (...texts: string[]) => fc.constantFrom(...texts);
  const json = one("{}", '\ufeff{\r\n\t// mine\r\n\t"hooks": {},\r\n}', '{"version":1}\n', "");
  const prose = one("", "# Rules", "# Rules\r\n\r\n", "@AGENTS.md\n");
  const files = fc.record({
    [LOCAL]: json,
    ".claude/settings.json": json,
    ".cursor/hooks.json": json,
    ".gemini/settings.json": json,
    ".gitignore": one(".env\n", ".envrc", ".env*\r\n", ""),
    "CLAUDE.md": prose,
    "AGENTS.md": prose,
    "Cargo.toml": one(""),
  }, { requiredKeys: [] });
  const flags = fc.subarray(["--shared", "--scaffold-configs"]);
  const first = one("true", "mkdir -p .codex docs", "chmod 600 *.md", "rm -rf .git");
  await fc.assert(
    fc.asyncProperty(files, flags, first, async (given, more, step) => {
      using box = await Sandbox.repo({ "a.md": "", ...PROJECTS, ...given });
      await box.sh(step);
      const before = everythingIn(box);
      await box.expect(0, "arm", ...EVERY_HOST, ...more);
      assert.notDeepEqual(everythingIn(box), before);
      await box.expect(0, ...REVERT);
      assert.deepEqual(everythingIn(box), before);
    }),
    { seed: 6, numRuns: 4, endOnFailure: true },
  );
});

Deno.test("one command finds the hosts and the nested projects, and the result is green", async () => {
  using box = await Sandbox.repo({ ...PROJECTS, ".cursor/rules/a.mdc": "", "GEMINI.md": "Mine\n" });
  box.script("codex", "exit 1");
  const { stdout } = await box.call([DUALRING, "arm"], { cwd: "api/src" });
  assert.match(stdout, /Armed for Codex, Gemini CLI, Cursor\./);
  assert.match(stdout, /Layering is not enforced yet/);
  assert.match(stdout, /pyright-langserver/);
  assert.match(stdout, /^ +ruff +lint/m);
  assert.match(box.read("api/.importlinter.ini"), /^root_package = shop$/m);
  assert.ok(has(box, "web/.dependency-cruiser.cjs"));
  assert.ok(!has(box, "web/packages/ui/.dependency-cruiser.cjs") && !has(box, ".claude"));
  assert.match(box.read("GEMINI.md"), /^Mine\n[^]*## L1 Constitution/);
  assert.match(box.read(".env.dualring.example"), /^# DEEPSEEK_ANTHROPIC_AUTH_TOKEN=$/m);
  const role = parseToml(box.read(".codex/agents/dualring-reviewer.toml"));
  assert.deepEqual([role.name, role.sandbox_mode], ["dualring-reviewer", "read-only"]);
  const head = parseYaml(box.read(".cursor/agents/dualring-reviewer.md").split("---\n")[1]);
  assert.deepEqual([head.name, head.readonly], ["dualring-reviewer", true]);
  await box.expect(0, "check");
});

Deno.test("what arm writes passes the project's own formatter and linter", async () => {
  using box = await Sandbox.repo({
    "deno.json": '{ "fmt": { "useTabs": true } }\n',
    "CLAUDE.md": "# Rules\n",
    "main.ts": "export const one = 1;\n",
  });
  await box.expect(0, "arm", "--shared", "--scaffold-configs", ...EVERY_HOST);
  await box.expect(0, "check");
  await box.sh("deno fmt --check CLAUDE.md AGENTS.md");
});

Deno.test("arming again changes nothing, and keeps what was customised", async () => {
  using box = await Sandbox.repo({ ...PROJECTS, "web/.dependency-cruiser.js": "" });
  await box.expect(0, "arm", "--host", "claude");
  assert.ok(!has(box, "web/.dependency-cruiser.cjs"));
  await box.sh("echo '# mine' >> api/.importlinter.ini; sed -i 's/swallowed/hidden/' CLAUDE.md");
  const before = everythingIn(box);
  const { json } = await box.expect(0, "arm", "--json");
  assert.deepEqual(everythingIn(box), before);
  assert.deepEqual(json.kept.map(({ path }) => path).sort(), [
    "CLAUDE.md",
    "api/.importlinter.ini",
  ]);

  assert.match((await box.expect(0, "arm", "--revert")).stdout, /remove dualring\.jsonc/);
  assert.deepEqual(everythingIn(box), before);
  await box.expect(0, ...REVERT);
  assert.equal(
    await box.sh("git status --short --ignored"),
    "?? CLAUDE.md\n?? api/.importlinter.ini",
  );
});

Deno.test("after an upgrade only untouched files are refreshed or retired", async () => {
  const [role, gone, edited] = ["dualring-reviewer", "gone", "edited"]
    .map((name) => `.claude/agents/${name}.md`);
  const older = sealed(role, "---\nname: x\n---\nAn older text.\n");
  using box = await Sandbox.repo({ [role]: older, [gone]: older, [edited]: `${older}Mine.\n` });
  await box.expect(0, "arm");
  assert.doesNotMatch(box.read(role), /An older text/);
  assert.ok(!has(box, gone));
  assert.equal(box.read(edited), `${older}Mine.\n`);
});

Deno.test("a dry run, bad settings and bad flags all change nothing", async () => {
  using box = await Sandbox.repo({ ".gemini/settings.json": '{\n  "a": 1\n  "b": 2\n}\n' });
  const before = everythingIn(box);
  const dry = await box.expect(0, "arm", "--host", "claude", "--dry-run");
  assert.match(dry.stdout, /create \.claude\/settings\.local\.json/);
  const refused = await box.expect(2, "arm", ...EVERY_HOST);
  assert.match(refused.stderr, /\.gemini\/settings\.json:3: not valid JSON/);
  for (const flags of ["--apply", "--revert --with-tools", "--scaffold-configs x", "--host x"]) {
    await box.expect(2, "arm", ...flags.split(" "));
  }
  assert.deepEqual(everythingIn(box), before);
});

Deno.test("the secrets files become ignored, and the user's own line outlasts a revert", async () => {
  for (const own of [".envrc\n", ".env\n", ".env*\n"]) {
    using box = await Sandbox.repo({ ".gitignore": own });
    await box.expect(0, "arm");
    const ignored = await box.sh("git check-ignore .env .env.dualring .env.dualring.example");
    assert.equal(ignored, ".env\n.env.dualring");
    await box.expect(0, ...REVERT);
    assert.equal(box.read(".gitignore"), own);
  }
});

Deno.test("the constitution goes where Claude Code reads, and hides no rules from it", async () => {
  const cases = {
    "echo Mine > AGENTS.md": "AGENTS.md",
    "echo Mine > AGENTS.md; echo @AGENTS.md > CLAUDE.md": "AGENTS.md",
    "echo Mine > AGENTS.md; ln -s AGENTS.md CLAUDE.md": "AGENTS.md",
    "echo Mine > AGENTS.md; echo Other > CLAUDE.md": "CLAUDE.md",
  };
  for (const [step, file] of Object.entries(cases)) {
    using box = await Sandbox.repo();
    await box.sh(step);
    await box.expect(0, "arm", "--host", "claude");
    assert.equal(await box.sh("grep -rl 'L1 Constitution' . --exclude-dir='.?*'"), `./${file}`);
  }
});

Deno.test("no link leads a write out of the repository", async () => {
  using box = await Sandbox.repo();
  await box.sh(
    "mkdir ~/out; echo Mine > ~/out/rules; ln -s ~/out/rules CLAUDE.md; ln -s ~/out .codex",
  );
  assert.match((await box.expect(1, "arm", "--host", "codex")).stderr, /leads out/);
  assert.match((await box.expect(0, "arm", "--host", "claude")).stdout, /keep +CLAUDE\.md/);
  assert.equal(await box.sh("cat ~/out/*"), "Mine");
});

Deno.test("hooks stay out of git unless shared, and a clone with no dualring only warns", async () => {
  using box = await Sandbox.repo();
  await box.expect(0, "arm", ...EVERY_HOST);
  const settings = "git ls-files -o --exclude-standard '*settings*' '*hooks.json'";
  assert.equal(await box.sh(settings), "");
  await box.expect(0, "arm", "--shared");
  assert.equal((await box.sh(settings)).split("\n").length, 4);
  await box.commit();

  const { hooks } = JSON.parse(box.read(".gemini/settings.json"));
  const without = (event: string) =>
    box.sh(hooks[event][0].hooks[0].command, { env: { PATH: "/usr/bin:/bin" } });
  assert.equal(await without("BeforeTool"), "");
  assert.match(JSON.parse(await without("AfterAgent")).systemMessage, /not verified/);

  await box.sh(
    "git clone -q -c core.autocrlf=true . ../clone; cd ../clone; dualring arm --revert --apply",
  );
  assert.equal(await box.sh("ls -A ../clone"), ".git\nREADME.md");
});

Deno.test("reverting one host leaves the others what they share with it", async () => {
  using box = await Sandbox.repo();
  await box.expect(0, "arm", "--host", "codex");
  const before = everythingIn(box, ".agents");
  await box.expect(0, "arm", "--host", "cursor");
  await box.expect(0, ...REVERT, "--host", "cursor");
  assert.deepEqual(everythingIn(box, ".agents"), before);
  assert.ok(!has(box, ".cursor") && has(box, "AGENTS.md") && has(box, "dualring.jsonc"));
  assert.deepEqual((await box.expect(0, "arm", "--json")).json.changes, []);
});

Deno.test("a revert switches the hooks off, keeps the record, and cannot bring it back", async () => {
  using box = await Sandbox.repo();
  await box.expect(0, "arm");
  const agent = await prompted(box);
  await agent.write("a.txt", "one\n");
  assert.match((await box.expect(0, ...REVERT)).stdout, /\.dualring\/ holds the record/);
  assert.ok((await agent.hook("SessionStart", { source: "resume" })).silent);
  assert.ok(has(box, ".dualring/journal.jsonl"));
  assert.equal(await box.sh("ls .git | grep dualring || true"), "");
});

Deno.test("an agent's arm in mid-turn is green, and no part of its task", async () => {
  using first = await Sandbox.repo({ ...PROJECTS, ".gitignore": "dist\n" });
  const newcomer = new Agent(first);
  assert.equal((await newcomer.bash("dualring arm --shared")).verdict, "allow");
  assert.ok((await newcomer.stop()).silent);

  using box = await sample();
  const agent = await prompted(box);
  await agent.bash("dualring start t --goal x --files a.txt");
  assert.ok((await agent.bash("dualring arm --shared")).silent);
  await box.expect(0, "check");
});

Deno.test("arm does not launder a config that the agent deleted", async () => {
  using box = await sample();
  const agent = await prompted(box);
  await agent.bash("rm dualring.jsonc; dualring arm");
  assert.match((await agent.stop()).agent, /config-changed|rules that it is judged by/);
});

Deno.test("--with-tools uses each project's own package manager, and installs nothing globally", async () => {
  using box = await Sandbox.repo({
    ...PROJECTS,
    "api/uv.lock": "",
    "web/pnpm-lock.yaml": "",
    "web/package.json": '{"devDependencies": {"eslint": "9"}}',
    "tool/setup.py": "",
  });
  for (const name of ["uv", "pnpm", "pip"]) {
    box.script(name, `echo "\${PWD##*/} ${name} $*" >> ~/ran`);
  }
  const { stdout } = await box.expect(3, "arm", "--with-tools");
  assert.match(stdout, /could not add .* to tool: it has no virtualenv/);
  assert.equal(
    await box.sh("cat ~/ran"),
    "api uv add --dev ruff import-linter pyright pytest\nweb pnpm add -D dependency-cruiser vitest",
  );
});

Deno.test("--with-tools keeps every byte of the list that it adds to", async () => {
  const list = "requirements-dev.txt";
  using box = await Sandbox.repo({ "setup.py": "", "dev.txt": "\ufeffruff\r\nmypy" });
  await box.sh(`mkdir -p .venv/bin; touch .venv/pyvenv.cfg; echo '*' > .venv/.gitignore
    echo '#!/bin/sh' > .venv/bin/python; chmod +x .venv/bin/python; ln -s dev.txt ${list}`);
  const { stdout } = await box.expect(0, "arm", "--with-tools");
  assert.match(stdout, /off until configured: import-linter/);
  assert.equal(
    Deno.readTextFileSync(box.path("dev.txt")),
    "\ufeffruff\r\nmypy\r\nimport-linter\r\npytest\r\n",
  );

  const wide = Uint8Array.of(0xff, 0xfe, 0x61, 0, 0x0a, 0);
  Deno.writeFileSync(box.path("dev.txt"), wide);
  assert.match((await box.expect(3, "arm", "--with-tools")).stdout, /not listed: .* not UTF-8/);
  assert.deepEqual(Deno.readFileSync(box.path("dev.txt")), wide);
});

Deno.test("a revert that the person approved in mid-turn is not held against the agent", async () => {
  using box = await sample();
  await box.expect(0, "arm");
  const agent = await prompted(box);
  const call = { tool_name: "Bash", tool_input: { command: `dualring ${REVERT.join(" ")}` } };
  await agent.write("a.txt", "two\n");
  assert.equal((await agent.hook("PreToolUse", call)).verdict, "ask");
  await box.sh(call.tool_input.command, { env: { CLAUDE_CODE_SESSION_ID: agent.session } });
  assert.ok((await agent.hook("ConfigChange", { file_path: box.path(LOCAL) })).silent);
  assert.ok((await agent.hook("PostToolUse", call)).silent);
  assert.ok((await agent.stop()).silent);
});

Deno.test("what hosts share through a link stays while one of them needs it", async () => {
  using box = await Sandbox.repo({ "AGENTS.md": "Mine\n" });
  await box.sh(`mkdir -p .claude/agents .cursor .agents/skills; ln -s AGENTS.md CLAUDE.md
    ln -s ../.agents/skills .claude/skills; ln -s ../.claude/agents .cursor/agents`);
  const before = everythingIn(box);
  await box.expect(0, "arm", "--host", "claude", "--host", "cursor");
  assert.match(box.read(".claude/agents/dualring-reviewer.md"), /^tools: Read, Grep, Glob$/m);
  await box.expect(0, ...REVERT, "--host", "claude");
  assert.match(box.read("AGENTS.md"), /Working with dualring/);
  assert.ok(has(box, ".agents/skills/dualring-converge/SKILL.md"));
  assert.ok(has(box, ".cursor/agents/dualring-reviewer.md"));
  await box.expect(0, ...REVERT);
  assert.deepEqual(everythingIn(box), before);
});

Deno.test("a file where a folder is needed is named, and stops only the hooks", async () => {
  using box = await Sandbox.repo({ ".codex": "", "docs": "mine" });
  const { stderr } = await box.expect(1, "arm", "--dry-run");
  assert.match(stderr, /\.codex is a file, and Codex's hooks need a folder/);
  const { stdout } = await box.expect(0, "arm", "--host", "claude");
  assert.match(stdout, /keep +docs: it is a file/);
  assert.match(stdout, /Codex is here too\. To add it: dualring arm --host codex/);
  assert.equal(box.read("docs"), "mine");
});

Deno.test("a guessed host is called one, and a linter that CI runs gets no starter", async () => {
  using box = await Sandbox.repo({
    "go.mod": "module m\n",
    ".github/workflows/ci.yml": "steps:\n  - uses: golangci/golangci-lint-action@v6\n",
  });
  assert.match((await box.expect(0, "arm")).stdout, /No host was found/);
  assert.ok(!has(box, ".golangci.yml"));
});
