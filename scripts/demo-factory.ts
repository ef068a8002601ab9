/** Takes a sample project from a spec to a finished branch, with scripted agents. */
import assert from "node:assert/strict";
import { join } from "pathe";
import { printText } from "../src/cli/print.ts";
import { shellCommand } from "../src/system/text.ts";
import { PROJECT, Sandbox } from "../src/testing/sandbox.ts";

const SAMPLE = join(PROJECT, "fixtures/factory-demo");

using box = new Sandbox();

async function shell(argv: string[], status = 0): Promise<string> {
  printText(`$ ${shellCommand(argv)}`);
  const { code, stdout, stderr } = await box.call(argv);
  printText((stderr + stdout).trimEnd().replaceAll(`${box.root}/`, "").replace(/^/gm, "    "));
  assert.equal(code, status);
  return stdout;
}

const factory = (status: number, ...args: string[]) =>
  shell(["dualring", "factory", ...args], status);
const heading = (text: string) => printText(`\n## ${text}`);

printText(
  "The strategist, the builders and the orchestrator's rulings are scripted.\n" +
    "The jobs, worktrees, checks, Deno's gates and the merges are real.",
);
await box.sh('cp -R "$SAMPLE/project/." .; git init -q', { env: { SAMPLE } });
const settings = {
  strategist: "scripted/agent",
  builders: "scripted/agent",
  backends: { scripted: ["sh", join(SAMPLE, "agent.sh")] },
};
await box.commit({ "dualring.jsonc": JSON.stringify({ factory: settings }) });

heading("The spec is cut into five issues, and one question is for a person");
await factory(0, "start", "ease", "--spec", "SPEC.md");
await factory(23, "advance");
await factory(0, "answer", "q1", "whole number");

heading("Three builders run side by side: one merges, one fails its frozen check, one is blocked");
await factory(21, "advance", "--keep-going");
await factory(0, "status");
await factory(
  0,
  "rule",
  "sentences",
  "retry",
  "--why",
  "split on runs of . ! ? and drop empty parts",
);
await factory(0, "rule", "syllables", "answer", "--why", "yes, y is a vowel");

heading("One more advance builds the rest, reviews it, fixes the finding and updates the docs");
await factory(0, "advance");
await factory(0, "status", "ease");

heading("The branch works");
await shell(["git", "merge", "--no-stat", "--no-ff", "--no-edit", "factory/ease"]);
assert.equal(await shell(["deno", "run", "cli.ts", "The cat sat."]), "ease 119\n");
assert.equal(await shell(["deno", "run", "cli.ts", ""]), "ease 0\n");
