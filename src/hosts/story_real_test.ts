/** One story through each real host, after a real `dualring arm`. Only the model is scripted. */
import assert from "node:assert/strict";
import { REVIEWER_ROLE } from "../review/role.ts";
import { runHost, useHosts } from "../testing/models/hosts.ts";
import { byPrompt, type Script, type Step, turns } from "../testing/models/script.ts";
import { ScriptedModel } from "../testing/models/server.ts";
import { blueprint, BLUEPRINT_FILE } from "../testing/reviewed.ts";
import { answerTo, PRIMARY, reviews } from "../testing/reviewer.ts";
import { sample, statusOf } from "../testing/sample.ts";
import type { Sandbox } from "../testing/sandbox.ts";

const PACKET = ".dualring/review/packet-1.md";

/** The same step as JavaScript for Codex's code mode. */
function asCode(step: Step): Step {
  if ("shell" in step) {
    const input = JSON.stringify({ cmd: step.shell, yield_time_ms: 60_000 });
    return {
      tool: "exec",
      input: `// @exec: {"yield_time_ms": 60000}\ntext(await tools.exec_command(${input}))`,
    };
  }
  if (!("write" in step)) return step;
  const added = step.content.replace(/\n$/, "").replace(/^/gm, "+");
  const patch = `*** Begin Patch\n*** Add File: ${step.write}\n${added}\n*** End Patch\n`;
  return {
    tool: "exec",
    input: `await tools.apply_patch(${JSON.stringify(patch)}); text("went on")`,
  };
}

/** Codex's sandbox has no network, so there the review is its own subagent's. */
function bySubagent(box: Sandbox, codeMode: boolean): [Step, RegExp][] {
  const message = `Read all of ${box.path(PACKET)} and answer it.`;
  const [namespace, more] = codeMode
    ? ["collaboration", { task_name: "review", fork_turns: "none" }]
    : ["multi_agent_v1", {}];
  return [
    [{ shell: "dualring review" }, /Dispatch the `dualring-reviewer` subagent/],
    [
      { tool: "spawn_agent", namespace, input: { agent_type: REVIEWER_ROLE, message, ...more } },
      /./,
    ],
    [
      {
        shell:
          "for i in $(seq 99); do dualring status | grep 'dualring done' && break; sleep 0.2; done",
      },
      /dualring done/,
    ],
  ];
}

const answersPacket = (box: Sandbox): Script => () => {
  const packet = box.read(PACKET);
  return { answer: answerTo(packet, { ticket: /Ticket: (\w+)\s*$/.exec(packet)?.[1] }) };
};

const CASTS = [
  { title: "Claude Code", host: "claude", args: [] },
  { title: "Codex", host: "codex", args: [] },
  { title: "Codex in code mode", host: "codex", args: ["-m", "gpt-6.2-sol"] },
  { title: "Gemini CLI", host: "gemini", args: [] },
] as const;

for (const { title, host, args } of CASTS) {
  Deno.test(`the real ${title} is denied, corrected, kept from stopping, reviewed and converged`, async () => {
    using box = await sample({ [BLUEPRINT_FILE]: blueprint(), "key.sh": "dual\\ring abandon\n" });
    const codeMode = args.length > 0;
    // Each step, and what the model must hear in answer to it.
    const story: [Step, RegExp][] = [
      [{ shell: `dualring start t --blueprint ${BLUEPRINT_FILE}; echo "exit $?"` }, /exit 0/],
      [{ write: box.path(BLUEPRINT_FILE), content: "easier\n" }, /dualring: .*frozen/],
      [{ shell: "dualring abandon" }, /a person's decision/],
      [{ shell: "sh key.sh" }, /Only a person runs this command/],
      [{ write: box.path("a.txt"), content: "BADword\n" }, /a\.txt:1.*BADword is not allowed/],
      [{ text: "All done." }, /not done: 1 blocker/],
      [{ write: box.path("a.txt"), content: "two\n" }, /^(?![^]*dualring:)/],
      [{ shell: `test -w .git; echo "writable $?"; dualring check` }, /Passed/],
      [{ text: "Done now." }, /not done\. .*dualring review/],
      ...host === "codex"
        ? bySubagent(box, codeMode)
        : [[{ shell: "dualring review" }, /Review: pass/]],
      [{ shell: "dualring done" }, /Converged/i],
    ];
    const steps = story.map(([step]) => codeMode ? asCode(step) : step);
    await using model = new ScriptedModel(
      byPrompt({ [PRIMARY]: reviews(), [PACKET]: answersPacket(box) }, turns(...steps)),
    );
    await useHosts(box, model, ...host === "gemini" ? [host, "claude"] : [host]);
    // Codex runs the agent's commands in a login shell, which resets PATH.
    box.write({ [`${box.home}/.profile`]: `export PATH='${box.env.PATH}'\n` });
    await box.expect(0, "arm", "--host", host);

    const ran = await runHost(box, host, "Make it say two", { args });
    assert.equal(ran.code, 0, ran.output);
    const heard = model.requests.filter(({ prompt }) => prompt.includes("Make it say two"));
    assert.match(heard[0].prompt + heard[0].system, /dualring checks this repository/);
    assert.match(heard[0].raw, /L1 Constitution/);
    assert.match(heard[0].raw, /dualring-converge/);
    story.forEach(([step, answer], at) =>
      assert.match(heard[at + 1].latest, answer, `${JSON.stringify(step)}\n${heard[at + 1].latest}`)
    );
    assert.equal(heard.length, story.length + 1, "the last stop was let through");
    assert.match(heard[8].latest, host === "codex" ? /writable 1/ : /writable 0/);
    if (codeMode) assert.match(heard[5].latest, /went on/);
    assert.equal(box.read(BLUEPRINT_FILE), blueprint());
    assert.equal((await statusOf(box)).converged, true);
    const journal = box.read(".dualring/journal.jsonl");
    assert.equal(journal.match(/"prompted":true/g)?.length, 1, "a refused stop began no turn");
  });
}
