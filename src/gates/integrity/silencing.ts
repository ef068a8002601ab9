import { gateResult } from "../../findings/finding.ts";
import type { GateResult } from "../../findings/schema.ts";
import { lines } from "../../system/text.ts";
import { examineTree } from "../baseline.ts";
import { generatedAmong } from "../exempt.ts";
import type { Job } from "../job.ts";
import type { Ring } from "../ring.ts";
import { replaced } from "./code/tokens.ts";
import { type Edit, editsOf } from "./edits.ts";
import { issuesNow, loosenedConfigs } from "./loosening.ts";
import { draftsOf, type Remark } from "./remarks.ts";
import { type Suppression, suppressionsIn } from "./suppressions.ts";
import { withTexts } from "./trees.ts";

type Placed = Suppression & { edit: Edit };

const COPIED = /(^|\/)(vendor|third_party|node_modules|_*fixtures?_*|test[-_]?data)\//;

/** The suppressions that the change adds. One that moved, or whose line was edited, is old. */
export function addedSuppressions(edits: readonly Edit[]): Placed[] {
  const all = (side: "before" | "after", changed: "removed" | "added") =>
    edits.flatMap((edit) =>
      suppressionsIn(edit[side]).map((one) => ({ ...one, edit }))
        .filter(({ line }) => edit[changed].has(line))
    );
  const gone = new Set(all("before", "removed"));
  const row = ({ edit, line }: Placed, side: "before" | "after") =>
    lines(edit[side].text)[line - 1]?.trim();
  const covers = (old: Placed, one: Placed) =>
    String(old.tools) === String(one.tools) && (old.wide || !one.wide) &&
    (old.blanket || (!one.blanket && one.rules.every((rule) => old.rules.includes(rule))));
  return all("after", "added").filter((one) => {
    for (const old of gone) {
      if (!covers(old, one)) continue;
      if (old.edit === one.edit || row(old, "before") === row(one, "after")) {
        return !gone.delete(old);
      }
    }
    return true;
  });
}

const sameRule = (a: string, b: string) => {
  const last = (rule: string) => rule.split(/[/:.]/).at(-1)?.replace(/Check$/, "").toLowerCase();
  return last(a) === last(b);
};

/** The rules that blocked the task in a file and that come back once a suppression goes. */
async function hiddenRules(ring: Ring, job: Job, one: Placed, blocked: string[]) {
  const { edit: { path, after }, start, end } = one;
  const text = after.text.slice(start, end).replace(/[^\n]/g, " ");
  const texts = new Map([[path, replaced(after.text, [{ start, end, text }])]]);
  const count = (issues: { file: string; rule: string }[], wanted: string) =>
    issues.filter(({ file, rule }) => file === path && rule === wanted).length;
  try {
    const bare = await examineTree(ring, job, await withTexts(ring.repo, ring.tree, texts));
    const now = await issuesNow(ring, job);
    return blocked.filter((rule) => count(bare, rule) > count(now, rule));
  } catch {
    return []; // The tool's own gate says why it does not run.
  }
}

async function judgeFile(ring: Ring, file: string, added: readonly Placed[]): Promise<Remark[]> {
  const blocked = ring.request.task?.blocked.filter((finding) => finding.file === file)
    .map(({ rule }) => rule) ?? [];
  const remarks: Remark[] = [];
  for (const one of added) {
    const jobs = ring.plan.tools.filter(({ tool, files }) =>
      one.tools.test(tool.name) && files.includes(file)
    );
    const hidden = blocked.filter((rule) => one.rules.some((name) => sameRule(name, rule)));
    // It may name a group of rules, or none, so the tool is asked.
    for (const job of hidden.length === 0 && blocked.length > 0 && !one.blanket ? jobs : []) {
      hidden.push(...await hiddenRules(ring, job, one, blocked));
    }
    const rule = hidden.length > 0
      ? "finding-suppressed"
      : one.blanket && (one.wide || jobs.length > 0)
      ? "blanket-suppression"
      : "new-suppression";
    const row = lines(one.edit.after.text)[one.line - 1]?.trim() ?? "";
    const subject = row.includes(one.text) ? row : one.text;
    remarks.push({
      rule,
      subject,
      file,
      line: one.line,
      evidence: hidden[0] && `it hides ${hidden[0]}`,
    });
  }
  return remarks;
}

const SWALLOWED =
  /\b(test|pytest|jest|vitest|lint|eslint|ruff|tsc|mypy|clippy)\b.*(\|\|\s*(true|:|exit 0|echo)|; *(true|exit 0))|<testFailureIgnore>\s*true|ignoreFailures\s*=\s*true|^\s*"test"\s*:\s*"(true|exit 0|echo[^&|;"\\]*)"/;

/** Scripts and build files that now succeed whatever the tests or linters say. */
const swallowedFailures = (edits: readonly Edit[]): Remark[] =>
  edits.filter(({ path, after }) => after.tokens.length === 0 || /\.gradle/.test(path))
    .flatMap(({ path: file, before, after, added }) =>
      lines(after.text).flatMap((row, at): Remark | [] =>
        added.has(at + 1) && SWALLOWED.test(row.slice(0, 400)) &&
          !before.text.includes(row.trim().replace(/,$/, ""))
          ? { rule: "new-suppression", subject: row.trim(), file, line: at + 1 }
          : []
      )
    );

/** New suppressions, and configs that were loosened. */
export async function judgeSilencing(ring: Ring): Promise<GateResult | undefined> {
  const edits = (await editsOf(ring)).filter(({ path }) => !COPIED.test(path));
  const byFile = Map.groupBy(addedSuppressions(edits), ({ edit }) => edit.path);
  const generated = new Set(await generatedAmong(ring, [...byFile.keys()]));
  const remarks = swallowedFailures(edits);
  for (const [file, added] of byFile) {
    if (!generated.has(file)) remarks.push(...await judgeFile(ring, file, added));
    else if (added[0]?.edit.status === "added") {
      remarks.push({ rule: "new-suppression", subject: file, file, evidence: "a generated file" });
    }
  }
  const configs = await loosenedConfigs(ring, edits);
  const drafts = [...configs.drafts, ...draftsOf([...remarks, ...configs.remarks])];
  return drafts[0] || configs.notes[0] ? gateResult("silencing", drafts, configs.notes) : undefined;
}
