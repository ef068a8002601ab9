import { toolReaderOf } from "../../factory/agents.ts";
import { homeOf } from "../../factory/layout.ts";
import { activeRuns, chooseRun, runsIn } from "../../factory/run/store.ts";
import { GLYPHS, type RunView, viewOf } from "../../factory/run/view.ts";
import { builderHosts } from "../../hosts/builders.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { command, type Output } from "../command.ts";
import { watch } from "../watch.ts";

const STAGE_GLYPHS: Record<string, string> = {
  done: "✓",
  running: "●",
  held: "!",
  skipped: "-",
  waiting: "○",
};

function issueRows(issue: RunView["issues"][number], margin: string, last: boolean): string[] {
  const { phase, number, title, job, last_command, evidence, blocked_by } = issue;
  const after = phase === "QUEUED" && blocked_by.length > 0
    ? ` after #${blocked_by.join(", #")}`
    : "";
  const detail = evidence[0] ?? (last_command && `$ ${last_command}`);
  return [
    `${margin}${last ? "└" : "├"}─ ${GLYPHS[phase]} #${number} ${oneLine(title, 60)}  ${phase}${
      job ? ` ${job}` : after
    }`,
    ...detail ? [`${margin}${last ? " " : "│"}    ${oneLine(detail, 100)}`] : [],
  ];
}

function tree(view: RunView): string {
  const stages = view.stages.flatMap(({ name, state, note }, at) => {
    const last = at === view.stages.length - 1;
    const wave = view.issues.filter(({ fix }) => name === (fix ? "fix-wave" : "build"));
    return [
      `${last ? "└" : "├"}─ ${STAGE_GLYPHS[state]} ${name}${note ? `  ${oneLine(note, 100)}` : ""}`,
      ...wave.flatMap((issue, n) => issueRows(issue, "│  ", n === wave.length - 1)),
    ];
  });
  const idle = view.state === "ACTIVE"
    ? `idle; next: dualring factory advance ${view.run}`
    : "finished";
  return [
    `STATUS TREE spec: ${view.spec} branch: ${view.branch}`,
    `tracker: #${view.tracking_issue}${
      view.pull_request ? ` pull request: ${view.pull_request}` : ""
    }`,
    `ORCHESTRATOR: ${
      view.stopped ? `stopped: ${oneLine(view.stopped)}` : view.advancing ? "advancing" : idle
    }`,
    ...stages,
    ...view.questions.filter(({ choice }) => !choice).map(({ id, question }) =>
      `? ${id} ${question}`
    ),
    ...view.never_dispatched.map((why) => `never dispatched: ${why}`),
  ].join("\n");
}

function look(name: string | undefined): Output {
  const home = homeOf();
  const names = name === undefined ? activeRuns(home) : [chooseRun(home, name)];
  const runs = names.map((run) => viewOf(home, run, toolReaderOf(builderHosts)));
  const [only, other] = runs;
  const list = runs.map(({ run, tracking_issue }) => `RUN ${run} #${tracking_issue} ACTIVE`);
  const finished = only ? [] : runsIn(home);
  const hint = finished.length > 0 ? `\nfinished: ${someOf(finished)}; name one to see it` : "";
  return {
    json: { runs },
    text: !only ? `NO ACTIVE FACTORY RUN${hint}` : other ? list.join("\n") : tree(only),
  };
}

export default command({
  summary: "Show a run as a tree, with each job's phase and last command",
  example: "dualring factory status login --watch",
  operands: ["[run]"],
  options: { watch: { help: "show it again whenever it changes" } },
  run: ([name], flags) =>
    flags.watch ? watch(() => Promise.resolve(look(name)), flags.json) : look(name),
});
