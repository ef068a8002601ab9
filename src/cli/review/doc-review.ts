import { resolve } from "pathe";
import { parseWith } from "../../config/jsonc.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import {
  type DocumentRecord,
  recordOf,
  requireDispositions,
} from "../../review/documents/record.ts";
import { reviewDocument } from "../../review/documents/review.ts";
import { ACTIONS, runSchema, TIERS } from "../../review/documents/run.ts";
import {
  dispose,
  docCommand,
  recordFile,
  requireRun,
  versionOf,
  withDocument,
} from "../../review/documents/store.ts";
import { readGiven } from "../../review/given.ts";
import { AGENT_HOSTS } from "../../system/agent.ts";
import { badInput, EXIT } from "../../system/errors.ts";
import { readText, writeAtomic } from "../../system/files.ts";
import { oneLine, plural, someOf } from "../../system/text.ts";
import { command, group } from "../command.ts";
import { LEG_OPTIONS, legOptions, notes, surroundings } from "./common.ts";

function nextStep(repo: Repo, record: DocumentRecord): string {
  const { artifact, unanswered, open_blockers: open } = record;
  const again = docCommand(repo, artifact);
  if (record.substantive_converged) return `Nothing. The record is ${recordFile(repo, artifact)}.`;
  if (unanswered.length > 0) {
    return `Answer each with \`${docCommand(repo, artifact, "dispose")} <id> ` +
      `${ACTIONS.join("|")} --note TEXT\`, then run \`${again}\`.`;
  }
  if (!record.stalemate) return `Run \`${again}\`.`;
  return `A person decides${open.length > 0 ? ` on ${someOf(open)}` : ""}. ` +
    `To begin again after that: \`${again} --restart\`.`;
}

function shown(repo: Repo, record: DocumentRecord) {
  const { artifact, rounds, cap, unanswered, open_blockers } = record;
  const state = record.substantive_converged
    ? "converged"
    : `not converged${record.stalemate ? " (adversarial-stalemate)" : ""}`;
  const latest = new Map(rounds.flatMap((r) => r.findings).map((one) => [one.defect_id, one]));
  const listed = record.stalemate ? open_blockers : unanswered;
  const findings = listed.flatMap((id) => latest.get(id) ?? []).map((one) =>
    `- [${one.defect_id}] ${one.severity}, ${one.kind} at ${oneLine(one.location, 120)}: ` +
    oneLine(`${one.evidence}${one.suggestion ? ` Fix: ${one.suggestion}` : ""}`, 700)
  );
  const next = nextStep(repo, record);
  const text = [
    `${oneLine(artifact)}: ${state} after ${plural(rounds.length, "round")} of ${cap}` +
    (record.stale ? ", and it or an authority has changed since" : ""),
    ...findings,
    ...notes(record.coverage),
    `Next: ${next}`,
  ].join("\n");
  return { json: { ...record, next }, text };
}

const exitOf = (record: DocumentRecord) => record.substantive_converged ? EXIT.pass : EXIT.refused;

const run = command({
  summary: "Review a document in rounds, with both model families, until it converges",
  details: "Each call plays rounds until there are findings to answer. " +
    "Exit status: 0 converged, 1 not converged, 3 a leg gave no usable answer.",
  example: "dualring doc-review docs/plan.md --authority docs/spec.md --profile deepseek",
  operands: ["[file]"],
  options: {
    artifact: { value: "FILE", help: "the document, in place of the operand" },
    authority: { value: "FILE", type: "list", help: "a document that it must agree with" },
    claim: { value: "TEXT", type: "list", help: "a core claim; by default a reviewer names them" },
    tier: { value: "TIER", choices: TIERS, help: "2 rounds at most, or 7 (long)" },
    cap: { value: "N", type: "count", help: "rounds before a person decides" },
    via: { value: "HOST", choices: AGENT_HOSTS, help: "who gives the same-family leg" },
    restart: { help: "drop the rounds so far" },
    ...LEG_OPTIONS,
  },
  async run([file], options) {
    const path = file ?? options.artifact;
    if (!path) throw badInput("doc-review needs a document", "dualring doc-review docs/plan.md");
    const around = surroundings(options);
    const { authority: authorities, claim: claims, tier, cap, via, restart } = options;
    const record = await reviewDocument(around, readGiven(around.repo, path), {
      ...legOptions(options),
      ...{ authorities, claims, tier, cap, via, restart },
    });
    const { json, text } = shown(around.repo, record);
    if (!options["dry-run"]) return { json, text, exit: exitOf(record) };
    return { json: { ...json, dry_run: true }, text: `Dry run: nothing was reviewed.\n${text}` };
  },
});

const disposeVerb = command({
  summary: "Answer one finding of a document review",
  example: 'dualring doc-review dispose docs/plan.md 3f9a12c4 rejected --note "see section 2"',
  operands: ["<file>", "<id>", "<fixed|rejected|escalated>"],
  options: { note: { value: "TEXT", help: "why; the next round's reviewers read it" } },
  async run([file, defect_id, word], { note = "" }) {
    const action = ACTIONS.find((known) => known === word);
    if (!action) {
      throw badInput(`${JSON.stringify(word)} is no answer`, `use ${ACTIONS.join(", ")}`);
    }
    const repo = findRepo();
    const document = readGiven(repo, file);
    const answer = () => Promise.resolve(dispose(repo, document, { defect_id, action, note }));
    const record = await withDocument(repo, document.path, answer);
    const left = record.unanswered;
    const output = shown(repo, record);
    return left.length > 0 ? { ...output, text: `Still to answer: ${someOf(left, 20)}` } : output;
  },
});

const recordVerb = command({
  summary: "Show a document's convergence record",
  details: "Exit status: 0 converged as it is now, 1 not.",
  example: "dualring doc-review record docs/plan.md --json",
  operands: ["<file>"],
  run([file]) {
    const repo = findRepo();
    const document = readGiven(repo, file);
    const rounds = requireRun(repo, document.path);
    const record = recordOf(rounds, versionOf(repo, rounds, document));
    return { ...shown(repo, record), exit: exitOf(record) };
  },
});

const buildRecord = command({
  summary: "Compute the convergence record of rounds that were run elsewhere",
  details: "Exit status: 0 converged or not, 1 a finding lacks its one disposition, 2 bad input.",
  example: "dualring doc-review build-record --input run.json --out record.json",
  options: {
    input: { value: "FILE", required: true, help: "the rounds (document-run.schema.json)" },
    out: { value: "FILE", help: "also write the record there" },
  },
  run(_, { input, out }) {
    const text = readText(resolve(input));
    if (text === undefined) throw badInput(`There is no file ${input}`, "check the path");
    const rounds = parseWith(runSchema, text, input);
    requireDispositions(rounds, input);
    const record = recordOf(rounds);
    if (out) writeAtomic(resolve(out), `${JSON.stringify(record, null, 2)}\n`);
    return { json: record };
  },
});

export default group({
  summary: run.summary,
  example: run.example,
  verbs: { "run": run, "dispose": disposeVerb, "record": recordVerb, "build-record": buildRecord },
  otherwise: run,
});
