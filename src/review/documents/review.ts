import { resolve } from "pathe";
import { loadConfig } from "../../config/load.ts";
import type { Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { badInput, couldNotRun } from "../../system/errors.ts";
import { readGiven } from "../given.ts";
import type { Excerpt } from "../guidance.ts";
import { seatNotes } from "../leg-report.ts";
import { playRounds } from "../rounds.ts";
import { chooseWay, chosenSeats, type LegOptions, namesOnly, primarySeat } from "../seats.ts";
import { type Surroundings, withSession } from "../sitting.ts";
import { type DocumentRecord, recordOf } from "./record.ts";
import { playRound } from "./round.ts";
import { type DocumentRun, gameOf } from "./run.ts";
import {
  authoritiesOf,
  documentJournal,
  readRun,
  saveRun,
  versionOf,
  withDocument,
} from "./store.ts";

export interface DocumentOptions extends LegOptions {
  authorities: readonly string[];
  claims: readonly string[];
  tier: DocumentRun["size_tier"] | undefined;
  cap: number | undefined;
  via: "claude" | "codex" | undefined;
  restart: boolean;
}

/** One round for a finding, and two quiet ones after it. */
const ROUNDS_TO_MEND = 3;

/** The run to go on with. One that had converged begins anew if too few rounds are left for it. */
function runFor(repo: Repo, document: Excerpt, options: DocumentOptions): DocumentRun {
  const earlier = options.restart ? undefined : readRun(repo, document.path);
  const claims = options.claims.map((claim) => claim.trim()).filter(Boolean);
  const authorities = options.authorities.map((path) => readGiven(repo, path).path);
  const run: DocumentRun = {
    format: 1,
    artifact: document.path,
    authority_ref: authorities.join("\n") || earlier?.authority_ref,
    size_tier: options.tier ?? earlier?.size_tier ?? "long",
    cap: options.cap ?? earlier?.cap,
    core_claims: [...new Set([...earlier?.core_claims ?? [], ...claims])],
    profiles: earlier?.profiles,
    rounds: earlier?.rounds ?? [],
  };
  const { cap, substantive_converged: holds } = recordOf(run, versionOf(repo, run, document));
  if (cap < 2) {
    throw badInput("A document converges after two quiet rounds", "give --cap 2 or more");
  }
  const reopened = earlier && recordOf(earlier).substantive_converged && !holds;
  return reopened && run.rounds.length + ROUNDS_TO_MEND > cap ? { ...run, rounds: [] } : run;
}

async function review(around: Surroundings, document: Excerpt, options: DocumentOptions) {
  const { repo } = around;
  const run = runFor(repo, document, options);
  const authorities = authoritiesOf(repo, run).map((path) => readGiven(repo, path));
  const version = versionOf(repo, run, document);

  const { review: config } = await loadConfig(repo);
  const before = recordOf(run, version);
  const waits = before.substantive_converged || before.stalemate || before.unanswered.length > 0;
  if (waits && !options.dryRun) {
    const record = saveRun(repo, run, document);
    const unasked = options.profiles.filter((name) => !run.profiles?.includes(name));
    const notes = unasked.map((name) => `${name} was not asked now; --restart begins again`);
    return { ...record, coverage: [...record.coverage, ...notes] };
  }
  const profiles = options.profiles.length > 0
    ? options.profiles
    : namesOnly(run.profiles ?? [], "The last round");
  run.profiles = [...profiles];
  const prefixes = ["HETERO_DOC", "HETERO"];
  const challengers = chosenSeats(repo.root, prefixes, { ...options, profiles }, config);
  if (options.dryRun) return { ...before, coverage: seatNotes(challengers) };
  const host = options.via ?? chooseWay(config, undefined);
  if (host === "subagent") {
    throw couldNotRun(
      "A document review needs reviewers that dualring can spawn",
      "run it outside the sandbox, with --via claude or --via codex",
    );
  }
  const reading = {
    document,
    authorities,
    version,
    primary: primarySeat(config, host),
    challengers,
  };
  const { artifact, size_tier: tier, authority_ref: authority } = run;
  const start = { artifact, tier, cap: before.cap, authority };
  const tree = repo.git && (await workingTree(repo)).tree;
  const journal = around.progressFile ?? documentJournal(repo, document.path);
  await withSession({ ...around, progressFile: journal }, { start, tree }, (session) =>
    playRounds({
      state: () => gameOf(run, version),
      async play() {
        await playRound(session, run, reading);
        saveRun(repo, run, document);
        return true;
      },
    }, session.progress));
  return saveRun(repo, run, readGiven(repo, resolve(repo.root, document.path)));
}

/** Plays a document's next rounds, until it converges, is stuck, or has findings to answer. */
export const reviewDocument = (
  around: Surroundings,
  document: Excerpt,
  options: DocumentOptions,
): Promise<DocumentRecord> =>
  withDocument(around.repo, document.path, () => review(around, document, options));
