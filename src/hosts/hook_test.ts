/** The built hook, answering hosts other than Claude Code. Cursor is as its documentation says. */
import assert from "node:assert/strict";
import { exists } from "../system/files.ts";
import { BLUEPRINT_FILE, blueprintText, MAPPING_SECTION } from "../testing/blueprints.ts";
import { sample } from "../testing/sample.ts";
import { DUALRING, type Sandbox } from "../testing/sandbox.ts";

function caller(box: Sandbox, source: string, common: object = { cwd: box.root }, env = {}) {
  return async (hook_event_name: string, fields: object = {}) => {
    const stdin = JSON.stringify({ session_id: "s", ...common, hook_event_name, ...fields });
    const called = await box.call([DUALRING, "hook", source], { stdin, env });
    assert.deepEqual([called.code, called.stderr], [0, ""]);
    return called.stdout ? called.json : undefined;
  };
}

const inCursor = (box: Sandbox) => (
  { conversation_id: "s", cursor_version: "3", workspace_roots: [box.home, box.root] }
);
const tool = (tool_name: string, tool_input: object) => ({ tool_name, tool_input });
const frozen = () => sample({ [BLUEPRINT_FILE]: blueprintText() + MAPPING_SECTION });

Deno.test("Codex is denied a patch that moves, deletes or rewrites a frozen file among others", async () => {
  using box = await frozen();
  const codex = caller(box, "codex");
  const patching = (...lines: string[]) => {
    const command = ["*** Begin Patch", "*** Add File: b.txt", "+b", ...lines, "*** End Patch"];
    return codex("PreToolUse", tool("apply_patch", { command: command.join("\n") }));
  };
  const update = `*** Update File: ${BLUEPRINT_FILE}`;
  const denials = await Promise.all([
    patching(`*** Delete File: ${BLUEPRINT_FILE}`),
    patching(update, "*** Move to: gone.md", "@@", " # Cart"),
    patching("*** Update File: a.txt", `*** Move to: ${BLUEPRINT_FILE}`, "@@", " one"),
    patching(update, "@@", "-- NFR-1: Answers within 50 ms."),
  ]);
  for (const { hookSpecificOutput, ...unknown } of denials) {
    assert.deepEqual([hookSpecificOutput.permissionDecision, unknown], ["deny", {}]);
  }
  assert.equal(
    await patching(update, "@@", " - AC-1 -> test_sum", "+- AC-2 -> test_zero"),
    undefined,
  );
});

Deno.test("a host that cannot ask denies a person's key, and leaves no consent behind", async () => {
  using box = await sample();
  const shell = { command: "dualring abandon" };
  const asks = [
    () => caller(box, "codex")("PreToolUse", tool("Bash", shell)),
    () => caller(box, "gemini")("BeforeTool", tool("run_shell_command", shell)),
    () => caller(box, "cursor", inCursor(box))("preToolUse", tool("Shell", shell)),
    () => caller(box, "cursor", inCursor(box))("beforeShellExecution", shell),
  ];
  for (const ask of asks) {
    assert.match(JSON.stringify(await ask()), /"deny".*cannot ask/);
    assert.ok(!exists(box.path(".dualring/asked")));
  }
});

Deno.test("a refused stop that comes back as a prompt does not move the base", async () => {
  const hosts = [
    ["gemini", "BeforeAgent", "AfterAgent", (reply) => `Another hook.\n${reply.reason}`],
    ["codex", "UserPromptSubmit", "Stop", (reply) => `<hook_prompt id="1">${reply.reason}`],
    ["cursor", "beforeSubmitPrompt", "stop", (reply) => reply.followup_message],
  ] as const;
  await Promise.all(hosts.map(async ([host, prompt, stop, resent]) => {
    using box = await sample();
    const hook = caller(box, host, { ...inCursor(box), cwd: box.root });
    await hook(prompt, { prompt: "go" });
    box.write({ "a.txt": "BAD\n" });
    await hook(prompt, { prompt: resent(await hook(stop)) });
    assert.match(resent(await hook(stop)), /not done: 1 blocker/, host);
  }));
});

Deno.test("Cursor, on its documented payloads, is denied, corrected and kept from stopping", async () => {
  using box = await frozen();
  const cursor = caller(box, "cursor", inCursor(box));
  const write = (path: string) => tool("Write", { file_path: box.path(path), content: "BAD\n" });
  assert.match((await cursor("sessionStart")).additional_context, /dualring/);
  assert.deepEqual(await cursor("beforeSubmitPrompt", { prompt: "go" }), { continue: true });
  assert.match((await cursor("preToolUse", write(BLUEPRINT_FILE))).agent_message, /frozen/);
  const removal = await cursor("preToolUse", tool("Delete", { file_path: BLUEPRINT_FILE }));
  assert.equal(removal.permission, "deny");
  assert.deepEqual(await cursor("preToolUse", write("a.txt")), { permission: "allow" });
  box.write({ "a.txt": "BAD\n" });
  assert.deepEqual(await cursor("afterFileEdit", { file_path: box.path("a.txt"), edits: [] }), {});
  assert.match((await cursor("postToolUse", write("a.txt"))).additional_context, /a\.txt:1/);
  assert.match((await cursor("stop", { status: "completed" })).followup_message, /not done/);
  assert.deepEqual(await cursor("stop", { status: "aborted" }), {});

  await box.expect(0, "pause", "--why", "I need you");
  assert.match((await cursor("stop")).followup_message, /not converged.*\nTell the user/);
  assert.deepEqual(await cursor("stop"), {});
});

Deno.test("Cursor also runs Claude Code's hooks, which then act only in place of its own", async () => {
  using box = await sample();
  await box.expect(0, "arm", "--host", "claude", "--host", "cursor");
  const [own, relayed] = ["cursor", "claude"].map((source) => caller(box, source, inCursor(box)));
  const edit = tool("Write", { file_path: box.path("dualring.jsonc"), content: "" });
  assert.equal((await relayed("preToolUse", edit)).permission, "deny");
  await own("sessionStart");
  assert.deepEqual(await relayed("sessionStart"), {});
  assert.equal((await relayed("preToolUse", edit)).permission, "allow");
  assert.equal((await own("preToolUse", edit)).permission, "deny");
});

Deno.test("the plugin's hooks act in a session where the project's do not run", async () => {
  using box = await sample();
  await box.expect(0, "arm", "--host", "codex");
  const env = { PLUGIN_ROOT: "/plugin", CLAUDE_PLUGIN_ROOT: "/plugin" };
  const plugin = caller(box, "plugin", { cwd: box.root }, env);
  const key = tool("Bash", { command: "dualring abandon" });
  await caller(box, "codex")("UserPromptSubmit", { prompt: "go" });
  assert.equal(await plugin("PreToolUse", key), undefined);
  const untrusted = await plugin("PreToolUse", { ...key, session_id: "another" });
  assert.equal(untrusted.hookSpecificOutput.permissionDecision, "deny");
});

Deno.test("a payload that cannot be read blocks nothing on any host", async () => {
  using box = await sample();
  await Promise.all(["codex", "gemini", "cursor", "plugin"].map(async (source) => {
    const called = await box.call([DUALRING, "hook", source], { stdin: "{" });
    assert.equal(called.code, 0);
    assert.match(called.stderr, /cannot read the hook's payload/);
    assert.doesNotMatch(JSON.stringify(called.json), /deny|block/);
  }));
});
