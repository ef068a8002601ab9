import { resolve } from "pathe";
import { loadConfig } from "../../config/load.ts";
import { workingTree } from "../../git/tree.ts";
import { badInput, couldNotRun } from "../../system/errors.ts";
import { digest } from "../../system/hash.ts";
import { readGiven } from "../given.ts";
import type { Excerpt } from "../guidance.ts";
import { seatNotes } from "../leg-report.ts";
import { playRounds } from "../rounds.ts";
import { chooseWay, chosenSeats, type LegOptions, primarySeat } from "../seats.ts";
import { type Surroundings, withSession } from "../sitting.ts";
import { type DocumentRecord, recordOf } from "./record.ts";
import { playRound } from "./round.ts";
import { type DocumentRun, gameOf } from "./run.ts";
import { documentJournal, readRun, saveRun, withDocument } from "./store.ts";

export interface DocumentOptions extends LegOptions {
  authorities: readonly string[];
  claims: readonly string[];
  tier: DocumentRun["size_tier"] | undefined;
  cap: number | undefined;
  via: "claude" | "codex" | undefined;
  restart: boolean;
}

/** The run to go on with. A document that converged in its last round and changed begins anew. */
function runFor(earlier: DocumentRun | undefined, document: Excerpt, options: DocumentOptions) {
  const spent = earlier && recordOf(earlier).substantive_converged &&
    recordOf(earlier, digest(document.text)).stale &&
    earlier.rounds.length >= recordOf(earlier).cap;
  const run: DocumentRun = earlier
    ? { ...earlier, ...spent && { rounds: [] } }
    : { format: 1, artifact: document.path, size_tier: "long", core_claims: [], rounds: [] };
  const claims = options.claims.map((claim) => claim.trim()).filter(Boolean);
  run.core_claims = [...new Set([...run.core_claims, ...claims])];
  run.size_tier = options.tier ?? run.size_tier;
  run.cap = options.cap ?? run.cap;
  if (gameOf(run).rules.cap >= 2) return run;
  throw badInput("A document converges after two quiet rounds", "give --cap 2 or more");
}

async function review(around: Surroundings, document: Excerpt, options: DocumentOptions) {
  const { repo } = around;
  const run = runFor(options.restart ? undefined : readRun(repo, document.path), document, options);
  const remembered = run.authority_ref?.split("\n").map((path) => resolve(repo.root, path)) ?? [];
  const authorities = (options.authorities.length > 0 ? options.authorities : remembered)
    .map((path) => readGiven(repo, path));
  run.authority_ref = authorities.map(({ path }) => path).join("\n") || undefined;

  const { review: config } = await loadConfig(repo);
  const challengers = chosenSeats(repo.root, ["HETERO_DOC", "HETERO"], options, config);
  const before = recordOf(run, digest(document.text));
  if (options.dryRun) return { ...before, coverage: seatNotes(challengers) };
  if (before.substantive_converged || before.stalemate || before.unanswered.length > 0) {
    return saveRun(repo, run, document);
  }
  const host = options.via ?? chooseWay(config, undefined);
  if (host === "subagent") {
    throw couldNotRun(
      "A document review needs reviewers that dualring can spawn",
      "run it outside the sandbox, with --via claude or --via codex",
    );
  }
  const reading = { document, authorities, primary: primarySeat(config, host), challengers };
  const { artifact, size_tier: tier, authority_ref: authority } = run;
  const start = { artifact, tier, cap: before.cap, authority };
  const tree = repo.git && (await workingTree(repo)).tree;
  const journal = around.progressFile ?? documentJournal(repo, document.path);
  await withSession({ ...around, progressFile: journal }, { start, tree }, (session) =>
    playRounds({
      state: () => gameOf(run, digest(document.text)),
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
