import { join, resolve } from "pathe";
import { parseWith } from "../../config/jsonc.ts";
import { type Repo, statePath } from "../../git/repo.ts";
import { badInput, refused } from "../../system/errors.ts";
import { readText, writeAtomic } from "../../system/files.ts";
import { digest, safeName } from "../../system/hash.ts";
import { withLock } from "../../system/lock.ts";
import { pathArgument, shellWord, someOf } from "../../system/text.ts";
import type { Excerpt } from "../guidance.ts";
import { appendProgress, PROGRESS_FILE, runsFolder } from "../progress.ts";
import { reconciled, RUN_OUTCOMES, standingOf } from "../rounds.ts";
import { type DocumentRecord, recordOf } from "./record.ts";
import { type DocumentRound, type DocumentRun, gameOf, mergedFindings, runSchema } from "./run.ts";

const runFile = (repo: Repo, path: string) =>
  statePath(repo, "documents", `${safeName(path)}.json`);

export const recordFile = (repo: Repo, path: string): string =>
  runFile(repo, path).replace(/json$/, "record.json");

/** The command that takes a document's review a step further, from any folder. */
export const docCommand = (repo: Repo, path: string, verb = ""): string => {
  const file = Deno.cwd() === repo.root ? pathArgument(path) : resolve(repo.root, path);
  return ["dualring doc-review", verb, shellWord(file)].filter(Boolean).join(" ");
};

export function withDocument<T>(repo: Repo, path: string, step: () => Promise<T>): Promise<T> {
  Deno.mkdirSync(statePath(repo, "documents"), { recursive: true });
  return withLock(`${runFile(repo, path)}.lock`, step);
}

export function readRun(repo: Repo, path: string): DocumentRun | undefined {
  const text = readText(runFile(repo, path));
  if (text === undefined) return undefined;
  return parseWith(runSchema, text, runFile(repo, path), `${docCommand(repo, path)} --restart`);
}

export function requireRun(repo: Repo, path: string): DocumentRun {
  const run = readRun(repo, path);
  if (run) return run;
  throw refused(`${path} has not been reviewed`, docCommand(repo, path));
}

export const authoritiesOf = (repo: Repo, run: DocumentRun): string[] =>
  run.authority_ref?.split("\n").map((path) => resolve(repo.root, path)) ?? [];

/** A round speaks for the document and for what it answers to, so a change to either outdates it. */
export const versionOf = (repo: Repo, run: DocumentRun, { text }: Excerpt): string =>
  digest([text, ...authoritiesOf(repo, run).map((file) => readText(file) ?? "")].join("\0"));

/** Keeps a run and its convergence record. */
export function saveRun(repo: Repo, run: DocumentRun, document: Excerpt): DocumentRecord {
  const { path } = document;
  const record = recordOf(run, versionOf(repo, run, document));
  writeAtomic(runFile(repo, path), JSON.stringify(run));
  writeAtomic(recordFile(repo, path), `${JSON.stringify(record, null, 2)}\n`);
  return record;
}

/** One journal follows a document through all its rounds. */
export const documentJournal = (repo: Repo, path: string): string =>
  join(runsFolder(repo), `document-${safeName(path)}`, PROGRESS_FILE);

/** Answers a finding, in the last round that had it. `fixed` takes a document that has changed. */
export function dispose(
  repo: Repo,
  document: Excerpt,
  disposition: DocumentRound["dispositions"][number],
): DocumentRecord {
  const run = requireRun(repo, document.path);
  const { defect_id: id, action, note } = disposition;
  const idsOf = (round: DocumentRound) => mergedFindings(round).map((one) => one.defect_id);
  const round = run.rounds.findLast((one) => idsOf(one).includes(id));
  if (!round) {
    throw badInput(
      `No round has a finding ${JSON.stringify(id)}`,
      `name one of: ${someOf([...new Set(run.rounds.flatMap(idsOf))], 20) || "(there is none)"}`,
    );
  }
  if (action === "fixed" && round.sha256 === versionOf(repo, run, document)) {
    throw refused(`${document.path} has not changed since ${id} was found`, "mend it first");
  }
  if (action !== "fixed" && !note.trim()) {
    throw badInput(`A finding is ${action} with a reason`, "add --note TEXT");
  }
  const waited = recordOf(run).unanswered.length > 0;
  round.dispositions = [...round.dispositions.filter((one) => one.defect_id !== id), disposition];
  const record = saveRun(repo, run, document);
  if (waited && record.unanswered.length === 0) {
    const { rounds, rules } = gameOf(run);
    const { ending } = standingOf(rounds, rules);
    const outcome = ending && (record.stalemate || !record.stale)
      ? RUN_OUTCOMES[ending]
      : "findings";
    appendProgress(documentJournal(repo, document.path), reconciled(rounds));
    appendProgress(documentJournal(repo, document.path), { type: "run-end", outcome });
  }
  return record;
}
