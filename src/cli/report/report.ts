import { dirname, resolve } from "pathe";
import { userGit } from "../../git/git.ts";
import { findRepo, inRepo, realPath, type Repo, statePath } from "../../git/repo.ts";
import { situate } from "../../loop/situation.ts";
import { reportOn } from "../../report/collect.ts";
import { allTasks, historyOf } from "../../report/history.ts";
import { asHtml } from "../../report/html.ts";
import { asMarkdown } from "../../report/markdown.ts";
import { dateOf } from "../../report/page.ts";
import type { Report } from "../../report/schema.ts";
import { asText, type Terminal } from "../../report/text.ts";
import { badInput, couldNotRun, messageOf, refused } from "../../system/errors.ts";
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

async function gather(repo: Repo, name: string | undefined): Promise<Report> {
  const situation = await situate(repo);
  const history = historyOf(repo, name);
  if (!history && name !== undefined) {
    const names = new Set(allTasks(repo).reverse().flatMap((one) => one.implicit ? [] : one.id));
    const known = names.size > 0 ? `. It has: ${someOf([...names])}` : "";
    throw badInput(
      `This worktree has had no task ${JSON.stringify(name)}${known}`,
      "dualring report --list",
    );
  }
  if (!history) {
    throw refused("This worktree has had no task yet", "dualring start <task> --goal TEXT");
  }
  const task = await reportOn(situation, history);
  return { format: 1, generated_at: new Date().toISOString(), task };
}

async function save(repo: Repo, file: string, text: string): Promise<void> {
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
  details: "The task is the open or last one, or the latest of that name. The exit status is 0 " +
    "whether or not it converged; the report's first line says which.",
  example: "dualring report add-login --html --out /tmp/add-login.html",
  operands: ["[task]"],
  options: {
    markdown: { help: "as Markdown, for a pull request" },
    html: { help: "as one self-contained page; at a terminal it goes to .dualring/report.html" },
    out: { value: "FILE", help: "write it there, and print the path" },
    list: { help: "list this worktree's tasks instead" },
  },
  async run([name], { markdown, html, out, list, json }) {
    if (markdown && html) throw badInput("report: give --markdown or --html, not both");
    if (list && (name !== undefined || markdown || html || out !== undefined)) {
      throw badInput("report: --list takes no task, format or file", "dualring report --list");
    }
    const repo = findRepo();
    if (list) return await listing(repo);
    const report = await gather(repo, name);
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
