import assert from "node:assert/strict";
import { Agent } from "../testing/agent.ts";
import { QUEUE_FILE, queueText } from "../testing/blueprints.ts";
import { configWith, prompted, rule, sample, statusOf } from "../testing/sample.ts";

const withGate = (command, settings = {}) =>
  sample({
    "dualring.jsonc": configWith({ gates: { custom: [{ name: "g", command }] }, ...settings }),
  });

Deno.test("a chat is protected with no command, and the person's own edits are not the agent's", async () => {
  using box = await sample();
  const agent = await prompted(box);
  assert.ok((await agent.stop()).silent);
  box.write({ "mine.txt": "BAD, by the person\n" });
  await agent.prompt();
  assert.match((await agent.write("a.txt", "BAD\n")).agent, /a\.txt:1.*BAD is not allowed/);
  await agent.prompt("<task-notification>done</task-notification>");
  const refused = await agent.stop();
  assert.equal(refused.verdict, "block");
  assert.match(refused.agent, /1 blocker[^]*a\.txt:1[^]*dualring pause/);
  assert.ok((await agent.write("a.txt", "fine\n")).silent);
  assert.ok((await agent.stop()).silent);
  const { status, converged } = await statusOf(box);
  assert.deepEqual([status, converged], ["inner_converged", false]);
});

Deno.test("stops are refused three times on a tree and seven in a turn, and no edit ever is", async () => {
  using box = await sample();
  const agent = await prompted(box);
  box.write({ "a.txt": "BAD, with no hook fired\n" });
  for (const _ of "123") assert.equal((await agent.stop()).verdict, "block");
  assert.match((await agent.stop()).person, /not converged.*3 refusals/);

  await agent.prompt();
  for (let round = 1; round <= 8; round++) {
    assert.equal((await agent.write("b.txt", `BAD ${round}\n`)).verdict, "block");
    assert.equal((await agent.stop()).verdict, round <= 7 ? "block" : "allow");
  }
});

Deno.test("a started task is not done at green gates; pause ends the turn and a prompt resumes", async () => {
  using box = await sample();
  const agent = await prompted(box);
  await agent.bash("dualring start t --goal 'Say two'");
  await agent.write("a.txt", "two\n");
  assert.match((await agent.stop()).agent, /dualring review/);
  await agent.bash("dualring pause --why 'Which two?'");
  assert.match((await agent.stop()).person, /paused, not converged: Which two\?/);
  assert.match(
    (await agent.hook("SessionStart", { source: "compact" })).agent,
    /"t".*\nGoal: Say two\n/,
  );
  await agent.prompt();
  assert.equal((await statusOf(box)).paused, null);
  await agent.write("a.txt", "2\n");
  await agent.bash("dualring check");
  await rule(box, "pass");
  assert.match((await agent.stop()).agent, /dualring done/);
  await agent.bash("dualring done && git commit -qam two");
  assert.ok((await agent.stop()).silent);
  await agent.write("a.txt", "BAD, after done\n");
  assert.equal((await agent.stop()).verdict, "block");
});

Deno.test("an agent that changed nothing stops freely, and its prompt hides no other's fault", async () => {
  using box = await sample();
  const [writer, reader] = [await prompted(box, "w"), await prompted(box, "r")];
  await writer.write("a.txt", "BAD\n");
  assert.ok((await reader.bash("cat a.txt")).silent);
  assert.ok((await reader.stop()).silent);
  await reader.prompt();
  assert.equal((await writer.stop()).verdict, "block");
});

Deno.test("running helpers put the check off, and a server in the background does not", async () => {
  using box = await sample();
  const agent = await prompted(box);
  await agent.write("a.txt", "BAD\n");
  const running = (type) => agent.stop({ background_tasks: [{ type, status: "running" }] });
  assert.ok((await running("subagent")).silent);
  assert.equal((await running("shell")).verdict, "block");
});

Deno.test("a gate that cannot run lets the agent stop and tells the person once", async () => {
  using box = await withGate(["no-such-linter"]);
  const agent = await prompted(box);
  await agent.write("a.txt", "two\n");
  const { verdict, person } = await agent.stop();
  assert.equal(verdict, "allow");
  assert.match(person, /not verified.*no-such-linter/);
  assert.ok((await agent.stop()).silent);
});

Deno.test("a fast gate that cannot run blocks no edit, and the person hears of it once", async () => {
  const custom = [{ name: "g", command: ["no-such-linter", "{files}"], fast: true }];
  using box = await sample({ "dualring.jsonc": configWith({ gates: { custom } }) });
  const agent = await prompted(box);
  const { verdict, person } = await agent.write("a.txt", "two\n");
  assert.equal(verdict, "allow");
  assert.match(person, /no-such-linter/);
  assert.ok((await agent.write("a.txt", "three\n")).silent);
});

Deno.test("a check past the stop budget is asked for once, and then reported as not run", async () => {
  using box = await withGate("sleep 30", { stop: { budgetSeconds: 0.3 } });
  const agent = await prompted(box);
  await agent.write("a.txt", "two\n");
  assert.match((await agent.stop()).agent, /Run `dualring check`/);
  assert.match((await agent.stop()).person, /not verified.*stop budget/);
});

Deno.test("a tool that fires the hooks does not recurse", async () => {
  const stop =
    `echo '{"hook_event_name":"Stop","session_id":"session-1","cwd":"."}' | dualring hook claude`;
  using box = await withGate(`test -z "$(${stop})"`);
  const agent = await prompted(box);
  await agent.write("a.txt", "two\n");
  assert.ok((await agent.stop()).silent);
});

Deno.test("a subagent that strays is sent back once, and one that only read is not", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--files", "a.txt");
  const agent = await prompted(box);
  box.write({ "stray.md": "x\n" });
  await agent.hook("PostToolUse", {
    agent_id: "w",
    tool_name: "Bash",
    tool_input: { command: "x" },
  });
  const ends = (agent_id, more = {}) =>
    agent.hook("SubagentStop", { agent_id, agent_type: "dev", ...more });
  assert.match((await ends("w")).agent, /stray\.md/);
  assert.ok((await ends("w", { stop_hook_active: true })).silent);
  assert.ok((await ends("r")).silent);
});

Deno.test("a switch of branch or a pull in a chat brings no findings", async () => {
  using box = await sample();
  await box.sh(
    "git switch -qc old; echo BAD > old.txt; git add -A; git commit -qm old; git switch -q main",
  );
  const agent = await prompted(box);
  assert.ok((await agent.bash("git switch -q old")).silent);
  assert.ok((await agent.bash("git switch -q main && git pull -q . old")).silent);
  assert.ok((await agent.stop()).silent);
  await agent.bash("git switch -qc new && echo BAD > a.txt && git commit -qam mine");
  assert.match((await agent.stop()).agent, /1 blocker/);
});

Deno.test("without dualring.jsonc the hooks do nothing and write nothing", async () => {
  using box = await sample();
  await box.sh("git rm -q dualring.jsonc; git commit -qm off");
  const agent = new Agent(box);
  for (
    const step of [
      () => agent.prompt(),
      () => agent.write("a.txt", "BAD\n"),
      () => agent.bash("true"),
      () => agent.stop(),
    ]
  ) {
    assert.ok((await step()).silent);
  }
  await box.sh("test ! -e .dualring");
});

Deno.test("a prompt in mid-turn hides no fault, and the person's edits are still theirs", async () => {
  using box = await sample();
  const agent = await prompted(box);
  await agent.write("a.txt", "BAD\n");
  box.write({ "mine.txt": "BAD, by the person\n" });
  await agent.prompt("also add b");
  await agent.write("b.txt", "fine\n");
  assert.match((await agent.stop()).agent, /1 blocker\.\n- a\.txt/);
});

Deno.test("away from a parked task no edit is denied, and only this turn's change is checked", async () => {
  using box = await sample();
  await box.sh(
    "dualring start t; dualring loop-state mark-suspend; git switch -qc other; echo BAD > mine.txt",
  );
  const agent = await prompted(box);
  assert.ok((await agent.write("b.txt", "fine\n")).silent);
  assert.match((await agent.stop()).person, /parked/);
  await agent.prompt();
  await agent.bash("echo BAD > a.txt; git commit -qam mine");
  assert.match((await agent.stop()).agent, /1 blocker\.\n- a\.txt/);
});

Deno.test("the person hears of a plan's item that the agent gave up with its faults in place", async () => {
  using box = await sample({ [QUEUE_FILE]: queueText([{ item_id: "I1" }]) });
  const agent = await prompted(box);
  await agent.bash("dualring plan init shop; dualring plan claim I1");
  await agent.write("a.txt", "BAD\n");
  await agent.bash("dualring plan skip I1");
  assert.match((await agent.stop()).person, /not converged: "I1" was given up/);
});

Deno.test("a fault in another worktree is checked at the stop, wherever the agent stands", async () => {
  using box = await sample();
  await box.sh("git worktree add -q ../second");
  const agent = await prompted(box);
  await agent.write("../second/a.txt", "BAD\n");
  assert.match((await agent.stop()).agent, /in .*second: not done: 1 blocker/);
  await agent.write("../second/a.txt", "two\n");
  assert.ok((await agent.stop()).silent);
  await agent.prompt();
  await agent.write("a.txt", "BAD\n");
  assert.match(
    (await new Agent(box, agent.session, "../second").stop()).agent,
    /in .*repo: not done/,
  );
});
