import { basename, join, resolve } from "pathe";
import { findingsOf, isBlocker } from "../src/findings/finding.ts";
import type { Finding, Report } from "../src/findings/schema.ts";
import { userGit } from "../src/git/git.ts";
import { exists } from "../src/system/files.ts";
import { describeEnding, run } from "../src/system/process.ts";
import { withTempFolder } from "../src/system/temp.ts";
import { oneLine } from "../src/system/text.ts";

const USAGE = `Usage: replay-history.ts REPOSITORY COUNT [REF]

Runs \`dualring check\` on each of the last COUNT first-parent commits up to REF (HEAD), as a change
to its parent. It works in a clone, which borrows the repository's .venv and node_modules.
It prints one JSON line a commit, then a summary. DUALRING names the command to try.`;

const BORROWED = [".venv", "node_modules"];
const DUALRING = Deno.env.get("DUALRING") ??
  resolve(import.meta.dirname ?? ".", "../dist/dualring");

interface Row {
  commit: string;
  subject: string;
  outcome: Report["outcome"];
  blockers: string[];
  questions: string[];
  /** Why gates could not run. */
  unanswered: string[];
}

const brief = ({ rule, file, detail }: Finding) => oneLine(`${rule} ${file}: ${detail}`, 500);

async function replay(clone: string, commit: string): Promise<Row> {
  const git = userGit(clone);
  await git(["checkout", "--quiet", "--force", "--detach", commit]);
  await git(["clean", "--quiet", "--force", "-d"]);
  const subject = await git(["log", "-1", "--format=%s"]);
  await git(["reset", "--quiet", "--soft", "HEAD^"]);
  const result = await run([DUALRING, "check", "--json"], { cwd: clone });
  const report: Partial<Report> = JSON.parse(result.stdout || "{}");
  if (!report.gates || !report.outcome) throw new Error(`check ${describeEnding(result)}`);
  const findings = findingsOf(report.gates);
  return {
    commit: commit.slice(0, 10),
    subject,
    outcome: report.outcome,
    blockers: findings.filter(isBlocker).map(brief),
    questions: findings.filter(({ question }) => question).map(brief),
    unanswered: report.gates.filter(({ outcome }) => outcome === "could-not-run")
      .map(({ gate, coverage }) => oneLine(`${gate}: ${coverage.join("; ")}`)),
  };
}

const [path, count = "", ref = "HEAD"] = Deno.args;
if (!path || !exists(path) || !/^[1-9]\d*$/.test(count)) {
  console.error(USAGE);
  Deno.exit(2);
}
const source = resolve(path);
const list = ["rev-list", "--first-parent", "--min-parents=1", "--reverse", `-n${count}`];
const commits = (await userGit(source)([...list, "--end-of-options", ref])).split("\n")
  .filter(Boolean);

await withTempFolder(async (folder) => {
  const clone = join(folder, basename(source));
  await userGit(folder)(["clone", "--quiet", "--shared", "--no-checkout", source, clone]);
  Deno.mkdirSync(join(clone, ".git/info"), { recursive: true });
  Deno.writeTextFileSync(join(clone, ".git/info/exclude"), BORROWED.join("\n"));
  for (const name of BORROWED.filter((name) => exists(join(source, name)))) {
    Deno.symlinkSync(join(source, name), join(clone, name));
  }
  const rows: Row[] = [];
  for (const commit of commits) {
    rows.push(await replay(clone, commit));
    console.log(JSON.stringify(rows.at(-1)));
  }
  const ended = (outcome: Row["outcome"]) => rows.filter((row) => row.outcome === outcome).length;
  const questions = rows.flatMap((row) => row.questions).length;
  console.log(JSON.stringify({
    commits: rows.length,
    passed: ended("pass"),
    blocked: ended("fail"),
    couldNotRun: ended("could-not-run"),
    questions,
    questionsPerCommit: Number((questions / (rows.length || 1)).toFixed(2)),
  }));
});
