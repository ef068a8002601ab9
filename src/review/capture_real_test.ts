import assert from "node:assert/strict";
import { runHost, useHosts } from "../testing/models/hosts.ts";
import { type Script, turns } from "../testing/models/script.ts";
import { ScriptedModel } from "../testing/models/server.ts";
import { changedTask } from "../testing/reviewed.ts";
import { answerTo } from "../testing/reviewer.ts";
import { REVIEWER_ROLE } from "./role.ts";

const PACKET = ".dualring/review/packet-1.md";
const MARK = "You answer review packets.";
const ask = `Read all of ${PACKET} and answer it.`;

const HOSTS = {
  claude: {
    role: {
      [`.claude/agents/${REVIEWER_ROLE}.md`]:
        `---\nname: ${REVIEWER_ROLE}\ndescription: Reviews\ntools: Read\n---\n${MARK}\n`,
    },
    review: "dualring review --via subagent",
    args: [],
    read: { tool: "Read", input: { file_path: PACKET } },
    dispatch: [{
      tool: "Agent",
      input: {
        subagent_type: REVIEWER_ROLE,
        description: "Review",
        prompt: ask,
        run_in_background: false,
      },
    }],
  },
  codex: {
    role: {
      [`.codex/agents/${REVIEWER_ROLE}.toml`]:
        `name = "${REVIEWER_ROLE}"\ndescription = "Reviews"\ndeveloper_instructions = "${MARK}"\n`,
    },
    // Its sandbox has no network, which `review` finds out by itself.
    review: "dualring review",
    args: ["--enable", "multi_agent_v2"],
    read: { shell: `cat ${PACKET}` },
    dispatch: [
      {
        tool: "spawn_agent",
        namespace: "collaboration",
        input: { task_name: "review", agent_type: REVIEWER_ROLE, message: ask, fork_turns: "none" },
      },
      { tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 120_000 } },
    ],
  },
};

for (const host of ["claude", "codex"] as const) {
  Deno.test(`the hook takes the verdict of a subagent of the real ${host}`, async () => {
    const { role, review, args, read, dispatch } = HOSTS[host];
    using box = await changedTask(role, {});
    const reviewer = turns(
      read,
      { text: "Looks fine." },
      () => ({ answer: answerTo(box.read(PACKET)) }),
    );
    const parent = turns({ shell: review }, ...dispatch, { shell: "dualring done" });
    const script: Script = (request) => (request.raw.includes(MARK) ? reviewer : parent)(request);
    await using model = new ScriptedModel(script);
    await useHosts(box, model, host);
    box.write({ [`${box.home}/.profile`]: `export PATH='${box.env.PATH}'\n` });
    await box.expect(0, "arm", "--host", host);
    await box.expect(0, "resume");

    const ran = await runHost(box, host, "Finish the task", { args });
    const heard = model.requests.map(({ latest }) => latest.slice(-9000)).join("\n");
    assert.match(
      heard,
      /Dispatch the `dualring-reviewer`[^]*Ticket: \w+[^]*End with the JSON/,
      ran.output,
    );
    const { json } = await box.expect(0, "loop-state", "run-record");
    const { source } = json.outer_verdicts[0];
    assert.deepEqual([json.outcome, source.kind, source.host], ["converged", "subagent", host]);
  });
}
