/** Asks the real `claude` each prompt of a fixture, and reports which skills it took up. */
import { join, resolve } from "pathe";
import { PLUGIN_FILES } from "../src/arm/plugin-files.ts";
import { command } from "../src/cli/command.ts";
import { helpFor } from "../src/cli/help.ts";
import { parse } from "../src/cli/parse.ts";
import { note, printJson, printText } from "../src/cli/print.ts";
import { badInput, couldNotRun, describeFailure, EXIT, toFailure } from "../src/system/errors.ts";
import { readText, stat, writeAtomic } from "../src/system/files.ts";
import { describeEnding, run } from "../src/system/process.ts";
import { withTempFolder } from "../src/system/temp.ts";
import { oneLine } from "../src/system/text.ts";
import { PROJECT } from "../src/testing/sandbox.ts";
import { parseCases } from "./triggers/fixture.ts";
import { observe } from "./triggers/observe.ts";

const SKILLS = Object.keys(PLUGIN_FILES).flatMap((path) =>
  /^skills\/([^/]+)/.exec(path)?.[1] ?? []
);
const TIMEOUT_MS = 180_000;

/** A skill is chosen in the first turns. The model may look around, and can change nothing. */
const FLAGS = [
  ...["-p", "--output-format", "stream-json", "--verbose", "--max-turns", "4"],
  ...["--tools", "Skill,Read,Grep,Glob", "--disallowedTools", "Bash,Edit,Write"],
  ...["--permission-mode", "dontAsk", "--no-session-persistence", "--strict-mcp-config"],
  ...["--settings", JSON.stringify({ disableAllHooks: true })],
];

function withSkills(folder: string): string {
  for (const [path, text] of Object.entries(PLUGIN_FILES)) {
    writeAtomic(join(folder, ".claude", path), text);
  }
  writeAtomic(join(folder, "dualring.jsonc"), "{}\n");
  return folder;
}

const evaluation = command({
  summary: "Check which prompts make Claude Code take up which skill. Each case calls the model.",
  example: "deno run -RWE --allow-run scripts/trigger-eval.ts --start 3 --limit 2",
  options: {
    "fixture": { value: "FILE", help: "the cases (docs/evals/trigger-prompts.md)" },
    "repo-root": { value: "DIR", help: "an armed repository (a scratch folder with the skills)" },
    "start": { value: "N", type: "count", help: "the first case (1)" },
    "limit": { value: "N", type: "count", help: "how many cases (0, for all)" },
    "claude": { value: "FILE", help: "the program to run (claude)" },
    "bare": { help: "pass --bare to it" },
    "show-raw": { help: "print each stream on stderr" },
  },
  async run(_, options) {
    const { start = 1, limit, claude = "claude", "repo-root": root, json } = options;
    const file = options.fixture ?? join(PROJECT, "docs/evals/trigger-prompts.md");
    const text = readText(file);
    if (text === undefined) throw badInput(`There is no fixture ${file}`);
    if (root !== undefined && !stat(root)?.isDirectory) throw badInput(`${root} is no folder`);
    const all = parseCases(text, file, SKILLS);
    if (start < 1 || start > all.length) throw badInput(`--start is from 1 to ${all.length}`);
    const program = claude.includes("/") ? resolve(claude) : claude;
    const argv = [program, ...FLAGS, ...options.bare ? ["--bare"] : []];
    const row = (...cells: unknown[]) => json || printText(cells.join("\t"));

    row("INDEX", "SKILL", "EXPECT", "DETECTED", "RESULT", "EXIT", "PROMPT");
    const cases = [];
    for (const [at, one] of all.slice(start - 1).slice(0, limit || undefined).entries()) {
      const ran = await withTempFolder((scratch) =>
        run(argv, { cwd: root ?? withSkills(scratch), stdin: one.prompt, timeoutMs: TIMEOUT_MS })
      );
      if (ran.ended === "not-started") throw couldNotRun(`${claude} ${describeEnding(ran)}`);
      if (options["show-raw"]) note(ran.stdout + ran.stderr);
      const { detected, sawSkill, why } = observe(ran.stdout, one);
      const [index, result] = [start + at, detected === one.expect ? "PASS" : "MISS"];
      if (detected === "error") note(`case ${index}: ${oneLine(why || describeEnding(ran))}`);
      row(index, one.skill, one.expect, detected, result, ran.code, oneLine(one.prompt));
      cases.push({ index, ...one, detected, result, exit: ran.code, sawSkill });
    }
    const viable = cases.some(({ sawSkill }) => sawSkill);
    if (!viable) row("NOT_VIABLE: no Skill event was seen, so a no-trigger here proves nothing");
    return { json: { viable, cases }, exit: Number(cases.some(({ result }) => result === "MISS")) };
  },
});

async function main(args: string[]): Promise<number> {
  if (args.includes("--help")) {
    printText(await helpFor(["trigger-eval"], evaluation));
    return EXIT.pass;
  }
  const output = await evaluation.run(...parse("trigger-eval", evaluation, args));
  if (args.includes("--json")) printJson(output?.json);
  return output?.exit ?? EXIT.pass;
}

Deno.exitCode = await main(Deno.args).catch((error) => {
  note(describeFailure(error).replace("dualring trigger-eval", "trigger-eval"));
  return EXIT[toFailure(error).kind];
});
