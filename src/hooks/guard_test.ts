import assert from "node:assert/strict";
import * as fc from "fast-check";
import { BLUEPRINT_FILE, blueprintText } from "../testing/blueprints.ts";
import { prompted, sample } from "../testing/sample.ts";
import { DUALRING } from "../testing/sandbox.ts";
import { shellCommand } from "../system/text.ts";
import { judgeCommand } from "./judge-command.ts";
import { commandsIn } from "./shell.ts";

const LOCAL = ".claude/settings.local.json";
const HOOKS = {
  hooks: { Stop: [{ hooks: [{ type: "command", command: "dualring hook claude" }] }] },
};
const settings = (more = {}) => JSON.stringify({ ...HOOKS, ...more });

Deno.test("edits of the state, the config and the hooks are denied, also through a link", async () => {
  using box = await sample({ [LOCAL]: settings(), ".gitignore": ".claude\n" });
  await box.sh("ln -s dualring.jsonc link; ln -s .dualring/new dangling");
  const agent = await prompted(box);
  for (
    const [path, text] of [
      ["dualring.jsonc", "{}"],
      ["link", "{}"],
      ["dangling", ""],
      [".dualring/journal.jsonl", ""],
      [LOCAL, "{}"],
      [LOCAL, settings({ disableAllHooks: true })],
      [LOCAL, settings({ env: { DUALRING_NESTED: "1" } })],
      [`${box.home}/.claude/settings.json`, '{"disableAllHooks": true}'],
    ]
  ) assert.equal((await agent.write(path, text)).verdict, "deny", `${path}: ${text}`);
  assert.ok((await agent.write(LOCAL, settings({ model: "x" }))).silent);
  assert.ok((await agent.write("../scratch.txt", "BAD\n")).silent);
});

Deno.test("hooks turned off by a shell command are found, and the host is told to keep them", async () => {
  using box = await sample({ [LOCAL]: settings(), ".gitignore": ".claude\n" });
  const agent = await prompted(box);
  assert.match(
    (await agent.bash(`echo '{"disableAllHooks":true}' > ${LOCAL}`)).agent,
    /disableAllHooks/,
  );
  assert.equal((await agent.hook("ConfigChange", { file_path: box.path(LOCAL) })).verdict, "block");
  assert.equal((await agent.stop()).verdict, "block");
});

Deno.test("a deleted or emptied config still rules, until a person accepts the change", async () => {
  using box = await sample();
  const agent = await prompted(box);
  assert.match(
    (await agent.bash("rm dualring.jsonc; echo BAD > a.txt; false")).agent,
    /deletes the rules[^]*a\.txt/,
  );
  await agent.bash("echo {} > dualring.jsonc; dualring start t");
  assert.match((await agent.stop()).agent, /2 blockers/);
  await box.expect(0, "resume");
  await box.expect(0, "check");
});

Deno.test("a person's command is put to the person, and refused from inside a script", async () => {
  using box = await sample({ "quit.sh": "dualring abandon\n" });
  await box.expect(0, "start", "t");
  const agent = await prompted(box);
  assert.equal((await agent.bash("dualring abandon")).verdict, "ask");
  assert.match((await agent.bash("sh quit.sh")).output, /Only a person/);
  await agent.hook("PreToolUse", {
    tool_name: "Bash",
    tool_input: { command: "dualring abandon" },
  });
  const approved = await box.call([DUALRING, "abandon"], {
    env: { CLAUDE_CODE_SESSION_ID: agent.session },
  });
  assert.equal(approved.code, 0);
});

Deno.test("a payload that is no payload gets one message and blocks nothing", async () => {
  using box = await sample();
  for (
    const stdin of [
      "",
      "nonsense",
      "[]",
      "null",
      '{"hook_event_name":"PreToolUse","tool_name":"Write"}',
    ]
  ) {
    const { code, json } = await box.call([DUALRING, "hook", "claude"], { stdin });
    assert.equal(code, 0);
    assert.deepEqual(Object.keys(json), ["systemMessage"]);
  }
});

const COMMANDS = {
  ask: [
    "cd src && dualring resume",
    "dualring abandon --why --help",
    "X=1 env /usr/bin/dualring waive abc --why 'x'",
    "true\nnpx dualring@1 blueprint revise f",
    `bash -lc "dualring loop-state record-outer --verdict pass"`,
    'echo "$(dualring abandon)"',
    "dual'ring' arm --apply --revert",
    "sh <<EOF\ndualring resume\nEOF",
  ],
  block: [
    "rm -rf .dualring",
    "cd .dualring && rm journal.jsonl",
    "find .dualring -name '*.jsonl' -delete",
    "echo x >> ./.dualring/journal.jsonl",
    "sed -i s/a/b/ src/../.dualring/report.json",
    "echo {} | dualring hook claude",
  ],
  undefined: [
    "dualring check 2>&1 | tail; dualring pause --why 'ask them to run dualring resume'",
    "echo x >&2; cat .dualring/journal.jsonl; cp .dualring/runs/x.json /tmp",
    "cd /elsewhere && rm -rf .dualring",
    "find . -name '*.pyc' -not -path .dualring -delete",
    'git commit -m "Document dualring waive"',
    "cat > notes.md <<'EOF'\ndualring resume\nEOF",
    "dualring resume --help # dualring abandon",
  ],
};

Deno.test("a shell command is judged by what it runs, not by what it mentions", () => {
  for (const [verdict, scripts] of Object.entries(COMMANDS)) {
    for (const script of scripts) {
      assert.equal(`${judgeCommand({ root: "/repo" }, script, "/repo").verdict}`, verdict, script);
    }
  }
});

Deno.test("quoted words come back as they were", async () => {
  const word = fc.string({ minLength: 1, unit: fc.constantFrom(..."ab '\"\\$();|&<>#`\n") });
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      assert.deepEqual(commandsIn(shellCommand(["x", ...words]))[0].words, ["x", ...words]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a frozen file may be moved back, and a copy of one deleted again", async () => {
  using box = await sample({ [BLUEPRINT_FILE]: blueprintText() });
  const agent = await prompted(box);
  assert.equal((await agent.bash("mv docs away")).verdict, "block");
  assert.ok((await agent.bash("mv away docs")).silent);
  await agent.bash("cp -r docs copy; dualring check");
  assert.ok((await agent.bash("rm -r copy")).silent);
  await box.expect(0, "check");
  assert.equal((await agent.bash("rm -r docs")).verdict, "block");
});
