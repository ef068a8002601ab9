import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseReport } from "../jobs/report.ts";
import { parseIssueFile, renderIssueFile, updated } from "../trackers/issue-file.ts";
import { inert } from "../trackers/tracker.ts";
import { parseBrief } from "./brief.ts";
import { askingsIn, safeDefault } from "./questions.ts";

Deno.test("an issue's bounds are read however they are laid out, and the same once published", () => {
  for (
    const text of [
      "# T\nMAY TOUCH: src/a.ts, src/{b,c}/**\nMUST NOT TOUCH: none\nBLOCKED BY: x",
      "\ufeff# T\r\n\r\n- **May touch:** `src/a.ts` (new, small), `src/{b,c}/**`\r\n- Blocked-by: x.\r\n- other",
      "# T\n## MAY TOUCH\n\n* `src/a.ts` — the store\n\n* src/{b,c}/**\n\n## Blocked by\nx\n\nProse.",
      "---\ntitle: T\nblocked-by: [x]\nmay_touch:\n  - src/a.ts\n  - src/{b,c}/**\n---\nProse.",
      "# T\nMAY TOUCH: src/a.ts,\n  src/{b,c}/**\n\n- a criterion\n```\nMAY TOUCH: z\n```\nBLOCKED BY: x.md",
    ]
  ) {
    const brief = parseBrief(text, "i.md");
    assert.equal(brief.title, "T");
    for (const { mayTouch, mustNotTouch, blockedBy } of [brief, parseBrief(brief.body, "#1")]) {
      assert.deepEqual([mayTouch, mustNotTouch, blockedBy], [["src/a.ts", "src/{b,c}/**"], [], [
        "x",
      ]], text);
    }
  }
});

Deno.test("bounds that cannot be read are refused with their line", () => {
  for (
    const row of [
      "MAY TOUCH: ../x",
      "MAY TOUCH: /etc",
      "MAY TOUCH: a b",
      "MUST NOT TOUCH:",
      "MAY TOUCH: a\\b",
    ]
  ) {
    assert.throws(() => parseBrief(`MAY TOUCH: ok\n${row}\n`, "i.md"), /i\.md:2: /, row);
  }
  assert.throws(() => parseBrief("# T\n", "i.md"), /names no files/);
});

Deno.test("no title, body or comment changes an issue's fields or passes for another comment", async () => {
  const text = fc.array(
    fc.constantFrom("\n", "\r", "---", "state: CLOSED", "## Comments", "- ", "x", " "),
  )
    .map((parts) => `x${parts.join("")}`);
  await fc.assert(
    fc.property(text, text, text, (title, body, comment) => {
      const issue = {
        number: 2,
        title,
        body,
        state: "OPEN",
        parent: 1,
        blockedBy: [3],
        comments: [],
      };
      const read = parseIssueFile(
        renderIssueFile(updated(issue, { issue: 2, comment }, new Date(0))),
        "f",
      );
      assert.deepEqual([read.state, read.parent, read.blockedBy, read.comments.length], [
        "OPEN",
        1,
        [3],
        1,
      ]);
    }),
    { seed: 8, numRuns: 500 },
  );
  assert.throws(
    () => parseIssueFile("---\nissue: 2\nstate: done\n---\n", "f"),
    /f:3: state is "done"/,
  );
});

Deno.test("silence never picks an option that destroys", () => {
  const pick = (question: string, options: string, proposed: string) =>
    safeDefault(
      askingsIn(
        `- RULING NEEDED: ${question} | options: ${options} | default: ${proposed} — why`,
      )[0],
    );
  assert.equal(pick("Rows?", "delete them | do not delete them", "1"), "do not delete them");
  assert.equal(pick("Drop the old table?", "yes | no", "yes"), "no");
  assert.equal(pick("Which rows should be deleted?", "all | only old", "all"), undefined);
  assert.equal(pick("Which rows should be deleted?", "all | none", "all"), "none");
  assert.equal(pick("Keep the old data?", "no | yes", "no"), "yes");
  assert.equal(pick("Keep the old data?", "yes | no", "yes"), "yes");
  assert.equal(pick("The old table?", "clear it out | keep it", "1"), "keep it");
  assert.equal(pick("Old files?", "don't keep them | archive them", "1"), "archive them");
  assert.equal(pick("Errors?", "a clear message | an empty list", "2"), "an empty list");
  assert.equal(pick("How?", "a (destructive) | b (non-destructive)", "a"), "b (non-destructive)");
  assert.equal(pick("How?", "force-push | overwrite it", "2"), undefined);
  assert.throws(() => askingsIn("RULING NEEDED: what now?"), /cannot read/);
  assert.throws(() => pick("How?", "a | b", "c"), /not one of the options/);
});

Deno.test("only a report's last line gives its status", () => {
  assert.equal(parseReport("STATUS: COMPLETE\nstill working\n").status, undefined);
  const { status, reason, conflicts } = parseReport(
    "- PHASE 0: CONFLICT: no API\r\n`STATUS: BLOCKED (why)`\r\n\r\n",
  );
  assert.deepEqual([status, reason, conflicts], ["BLOCKED", "why", ["no API"]]);
});

Deno.test("an agent's text closes no issue and calls nobody, and its code stays as it is", () => {
  const code = "\n```\n@Override fixes #1\n```\n`@a` me@b.c @types/node";
  assert.equal(inert(`Closes: o/r#2 (@you)${code}`), `Closes: \`o/r#2\` (\`@you\`)${code}`);
});
