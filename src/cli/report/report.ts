import { dirname, join, resolve } from "pathe";
import { userGit } from "../../git/git.ts";
import { findRepo, inRepo, realPath, type Repo, statePath } from "../../git/repo.ts";
import { situate } from "../../loop/situation.ts";
import { reportOn } from "../../report/collect.ts";
import { allTasks, historyOf } from "../../report/history.ts";
import { asHtml } from "../../report/html.ts";
import { asMarkdown } from "../../report/markdown.ts";
import { dateOf, SIGNATURE } from "../../report/page.ts";
import type { Report } from "../../report/schema.ts";
import { asText, type Terminal } from "../../report/text.ts";
import { badInput, couldNotRun, messageOf, refused } from "../../system/errors.ts";
import { exists, readText, stat } from "../../system/files.ts";
import { someOf } from "../../system/text.ts";
import { command, type Output } from "../command.ts";
import { note } from "../print.ts";

const PLAIN: Terminal = { colour: false, columns: Infinity };

const terminal = (): Terminal =>
  Deno.stdout.isTerminal()
    ? { colour: !Deno.noColor, columns: Math.max(Deno.consoleSize().columns || 80, 40) }
    : PLAIN;

async function listing(repo: Repo): Promise<Output> {
  const { plainTable } = await import("../table.ts");
  const tasks = allTasks(repo).reverse().map(({ id, status, startedAt, endedAt, implicit }) => (
    { task: id, status, implicit, started_at: startedAt, ended_at: endedAt ?? null }
  ));
  const rows = tasks.filter((one, at) => !one.implicit || at === 0).slice(0, 200).map((one) => [
    dateOf(one.started_at),
    one.ended_at ? `ended ${one.status}` : "open",
    one.task,
  ]);
  return { json: { tasks }, text: rows.length > 0 ? plainTable(rows) : "No task yet." };
}

async function taskReport(repo: Repo, name: string | undefined): Promise<Report["task"]> {
  const situation = await situate(repo);
  const history = historyOf(repo, name);
  if (history) return await reportOn(situation, history);
  if (name === undefined) return null;
  const names = new Set(allTasks(repo).reverse().flatMap((one) => one.implicit ? [] : one.id));
  const known = names.size > 0 ? `. It has: ${someOf([...names])}` : "";
  throw badInput(
    `This worktree has had no task ${JSON.stringify(name)}${known}`,
    "dualring report --list",
    "or, for a factory run: dualring report --run NAME",
  );
}

async function factoryRuns(repo: Repo, name: string | undefined): Promise<Report["runs"]> {
  if (name === undefined && !exists(join(repo.state, "factory"))) return [];
  return (await import("./runs.ts")).runsOf(repo, name);
}

/** A report on a task has runs only where there is room for them, and no task was named. */
async function gather(repo: Repo, name?: string, run?: string, roomy = false): Promise<Report> {
  const task = run === undefined ? await taskReport(repo, name) : null;
  const runs = !task || (roomy && name === undefined) ? await factoryRuns(repo, run) : [];
  if (!task && runs.length === 0) {
    throw refused("This worktree has had no task yet", "dualring start <task> --goal TEXT");
  }
  return { format: 1, generated_at: new Date().toISOString(), task, runs };
}

/** Agents run `report` unasked, so it replaces nothing but an earlier report. */
async function save(repo: Repo, file: string, text: string): Promise<void> {
  if (stat(file)?.size && !readText(file)?.slice(-100).includes(SIGNATURE)) {
    throw refused(`${file} exists, and is not a report`, "give --out another file");
  }
  try {
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeTextFileSync(file, text);
  } catch (error) {
    throw couldNotRun(`Cannot write ${file}: ${messageOf(error)}`, "give --out another file");
  }
  const path = inRepo(repo, file);
  if (path === undefined || file.startsWith(`${repo.state}/`)) return;
  if (await userGit(repo.root).maybe(["check-ignore", "--", path]) !== undefined) return;
  note(`dualring: ${path} is now part of the tree, so evidence is stale until it is removed.`);
}

export default command({
  summary: "Show what happened in a task: evidence, questions, verdicts and timeline",
  details:
    "The task is the open or last one, or the latest of that name. With none named, the page also has the factory's runs. The exit status is 0 " +
    "whether or not it converged; the report's first line says which.",
  example: "dualring report add-login --html --out /tmp/add-login.html",
  operands: ["[task]"],
  options: {
    markdown: { help: "as Markdown, for a pull request" },
    html: { help: "as one self-contained page; at a terminal it goes to .dualring/report.html" },
    out: { value: "FILE", help: "write it there, and print the path" },
    run: { value: "RUN", help: "report on this factory run instead" },
    list: { help: "list this worktree's tasks instead" },
  },
  async run([name], { markdown, html, out, run, list, json }) {
    if (markdown && html) throw badInput("report: give --markdown or --html, not both");
    if (name !== undefined && run !== undefined) {
      throw badInput("report: give a task or --run, not both");
    }
    if (list && ((name ?? run ?? out) !== undefined || markdown || html)) {
      throw badInput("report: --list takes no task, format or file", "dualring report --list");
    }
    const repo = findRepo();
    if (list) return await listing(repo);
    const report = await gather(repo, name, run, html || json);
    const unreadableHere = html && !json && Deno.stdout.isTerminal();
    const file = out ?? (unreadableHere ? statePath(repo, "report.html") : undefined);
    const render = (to: Terminal) =>
      html ? asHtml(report) : markdown ? asMarkdown(report) : asText(report, to);
    if (file === undefined) return { json: report, raw: json ? undefined : render(terminal()) };
    const path = realPath(resolve(file));
    await save(repo, path, render(PLAIN));
    return { json: report, text: path };
  },
});
