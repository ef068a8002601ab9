/** One story through each real host, after a real `dualring arm`. Only the model is scripted. */
import assert from "node:assert/strict";
import { runHost, useHosts } from "../testing/models/hosts.ts";
import { byPrompt, type Step, turns } from "../testing/models/script.ts";
import { ScriptedModel } from "../testing/models/server.ts";
import { blueprint, BLUEPRINT_FILE } from "../testing/reviewed.ts";
import { PRIMARY, reviews } from "../testing/reviewer.ts";
import { sample, statusOf } from "../testing/sample.ts";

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

const CASTS = [
  { title: "Claude Code", host: "claude", reviewer: "claude" },
] as const;

for (const { title, host, reviewer, ...cast } of CASTS) {
  Deno.test(`the real ${title} is denied, corrected, kept from stopping, reviewed and converged`, async () => {
    using box = await sample({ [BLUEPRINT_FILE]: blueprint(), "key.sh": "dual\\ring abandon\n" });
    const args = "args" in cast ? [...cast.args] : [];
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
      [{ shell: "dualring review" }, /Review: pass/],
      [{ shell: "dualring done" }, /Converged/i],
    ];
    const steps = story.map(([step]) => args.length > 0 ? asCode(step) : step);
    await using model = new ScriptedModel(byPrompt({ [PRIMARY]: reviews() }, turns(...steps)));
    await useHosts(box, model, ...new Set([host, reviewer]));
    // Codex runs the agent's commands in a login shell, which resets PATH.
    box.write({ [`${box.home}/.profile`]: `export PATH='${box.env.PATH}'\n` });
    await box.expect(0, "arm", "--host", host);

    const ran = await runHost(box, host, "Make it say two", { args });
    assert.equal(ran.code, 0, ran.output);
    const heard = model.requests.filter(({ prompt }) => !prompt.includes(PRIMARY));
    assert.match(heard[0].prompt + heard[0].system, /dualring checks this repository/);
    story.forEach(([step, answer], at) =>
      assert.match(heard[at + 1].latest, answer, `${JSON.stringify(step)}\n${heard[at + 1].latest}`)
    );
    assert.equal(heard.length, story.length + 1, "the last stop was let through");
    assert.match(heard[8].latest, host === "codex" ? /writable 1/ : /writable 0/);
    if (args.length > 0) assert.match(heard[5].latest, /went on/);
    assert.equal(box.read(BLUEPRINT_FILE), blueprint());
    assert.equal((await statusOf(box)).converged, true);
    const journal = box.read(".dualring/journal.jsonl");
    assert.equal(journal.match(/"prompted":true/g)?.length, 1, "a refused stop began no turn");
  });
}
