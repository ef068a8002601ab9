import { blocks, quote, section } from "../../review/quote.ts";
import { badInput } from "../../system/errors.ts";
import { ifPresent } from "../../system/files.ts";
import { plural, stamp } from "../../system/text.ts";
import DRAFTS from "../prompts/drafts.md" with { type: "text" };
import HARDEN from "../prompts/harden.md" with { type: "text" };
import SPEC from "../prompts/spec.md" with { type: "text" };
import { readDrafts } from "../run/drafts.ts";
import { ask, askingsIn } from "../run/questions.ts";
import type { Run } from "../run/run.ts";
import { specOf } from "../run/spec.ts";
import { copyInto, type Stage } from "./stage.ts";

const HEADINGS = ["Goal", "Non-goals", "Assumptions", "Validation strategy"];

export function requireHeadings(file: string, text: string, headings: readonly string[]): void {
  const missing = headings.filter((name) =>
    !new RegExp(`^#+\\s+(\\d+\\.\\s+)?${name}`, "im").test(text)
  );
  if (missing.length > 0) {
    throw badInput(`${file} lacks the headings ${missing.join(", ")}`, "add them");
  }
}

export const specStage = (run: Run): Stage => ({
  name: "spec",
  route: run.route(run.intake.strategist),
  edits: false,
  artifact: "spec.md",
  prompt: () => Promise.resolve(blocks(SPEC, section("The goal", run.intake.goal))),
  accept({ folder, text, said }) {
    requireHeadings("spec.md", text, HEADINGS);
    ask(run, askingsIn(`${text}\n${said}`));
    copyInto(folder, run.file("."), ["spec.md"]);
    return Promise.resolve({ note: "drafted" });
  },
});

const PLAN = ["spec.md", "issues", "checks", "tests"];

export const hardenStage = (run: Run): Stage => ({
  name: "harden",
  route: run.route(run.intake.strategist),
  edits: false,
  artifact: "spec.md",
  prompt: async () => blocks(HARDEN, DRAFTS, section("The spec", quote("spec", await specOf(run)))),
  accept({ worktree, folder, text, said }) {
    // A spec that a person gave need not have the usual headings.
    requireHeadings("spec.md", text, run.state.stages.spec.state === "done" ? HEADINGS : []);
    const drafts = readDrafts(worktree.root, run.name, [], true);
    if (drafts.length === 0) throw badInput("there is no issue in issues/", "write them");
    ask(run, askingsIn(`${text}\n${said}`));
    const aside = run.file(`before-${stamp()}-${run.state.seq}`);
    Deno.mkdirSync(aside, { recursive: true });
    for (const name of PLAN) ifPresent(() => Deno.renameSync(run.file(name), `${aside}/${name}`));
    copyInto(folder, run.file("."), PLAN);
    return Promise.resolve({ note: plural(drafts.length, "issue") });
  },
});
