import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString } from "mdast-util-to-string";
import { oneLine, printable } from "../system/text.ts";
import { asHtml } from "./html.ts";
import { asMarkdown, LONGEST_MARKDOWN } from "./markdown.ts";
import { asText } from "./text.ts";

const at = "2030-01-02T03:04:05.000Z";
const tree = "a".repeat(40);

/** A report with the text in every place that a tool, an agent or a person fills. */
function reportWith(text, copies = 1) {
  const many = (one) => Array(copies).fill(one);
  const words = { rule: text, file: text, detail: text, suggestion: text, contested: text };
  const finding = { id: "1", severity: "blocker", line: 1, ...words };
  const source = { kind: "reviewer", host: text, model: text, challengers: [text] };
  const said = { at, tree, source, findings: many(finding), findings_count: copies };
  const ring = { state: "stale", result: "pass", tree, at };
  const record = {
    ...{ goal: text, blueprint_ref: text, blueprint_version: text, started_at: at },
    ...{ steps: { inner: 1, outer: 1 }, budget: { time_used: 1 } },
    questions: many({ finding, ruling: { acceptable: true, reason: text } }),
    waivers: many({ finding, why: text }),
  };
  const task = {
    ...{ task: text, why: text, next: text, branch: text, status: "suspended", open: true },
    ...{ stale: true, inner: ring, outer: ring, record, changed_since: many(text) },
    ...{ blockers: many(finding), blocker_count: copies, fixed: many(finding) },
    gates: many({ gate: text, outcome: "pass", coverage: many(text), warnings: 0 }),
    changes: many({ status: "added", path: text }),
    verdicts: many({ ...said, verdict: "rewrite", notes: text, lost: [text] }),
    second_opinions: many({ ...said, profile: text, outcome: text }),
    timeline: many({ at, tone: "bad", text }),
    timeline_omitted: 0,
  };
  const issue = { phase: "FAILED", number: 1, title: text, blocked_by: [], last_command: text };
  const run = {
    ...{ run: text, goal: text, stopped: text, updated: at, spent: {}, closing_faults: [text] },
    stages: [{ name: "build", state: "held", note: text }],
    issues: many({ ...issue, attempts: [{ route: text }], evidence: [text] }),
    questions: many({ id: text, question: text, choice: text, by: "veto" }),
    rulings: many({ subject: text, line: text }),
  };
  return { format: 1, generated_at: at, task, runs: [run] };
}

const PIECES = [
  ...["<script>", "</pre>", "</details>", "</title>", "<!--", "<img src=x onerror=y>", "&amp;"],
  ...["@octocat", "#12", "GH-7", "deadbeef1", ":tada:", "www.a.bc", "https://a.bc", "a@b.cd"],
  ...["[a](b)", "![a](b)", "[^1]", "[x]", "**", "~~", "```", "~~~", "---", "===", "1.", "2)"],
  ...["\x1b[31m", "\x1b]8;;x\x07", "\x9b", "\u202e", "\u2028", "\r", "\n", "\n\n", "\t", "    "],
  ...[..."`*_\\|$#>-+\"'.,!():", " ", " ", " ", "word", "é", "7"],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join("")).filter((text) => oneLine(text) !== "");
const holds = (property) => fc.assert(fc.property(hostile, property), { seed: 6, numRuns: 30 });

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

Deno.test("no text adds a tag or an attribute to the page, and all of it can be read there", async () => {
  const tags = (text) =>
    asHtml(reportWith(text)).match(/<[^]*?>/g).filter((tag) => !/^<\/?(pre|code)>$/.test(tag));
  const expected = tags("word");
  await holds((text) => {
    assert.deepEqual(tags(text), expected);
    const title = /<h1>(.*?)<\/h1>/.exec(asHtml(reportWith(text)))[1];
    assert.equal(
      title.replace(/&#(\d+);|&/g, (_, code) => String.fromCharCode(code)),
      oneLine(text),
    );
  });
});

Deno.test("no text adds markup, a mention or a link to the Markdown, and all of it can be read", async () => {
  const shape = (nodes) =>
    nodes.filter(({ type }) => !["text", "inlineCode", "code"].includes(type))
      .map(({ type, value }) => value ?? type);
  const expected = shape(nodesOf(fromMarkdown(asMarkdown(reportWith("word")))));
  await holds((text) => {
    const nodes = nodesOf(fromMarkdown(asMarkdown(reportWith(text))));
    assert.deepEqual(shape(nodes), expected);
    for (const { value } of nodes.filter(({ type }) => type === "text")) {
      assert.doesNotMatch(value, /[@#$|~[<&]|:\/\/|:[a-z]+:|\bwww\.|\bGH-\d|\bdeadbeef1\b/);
    }
    const paragraphs = nodes.filter(({ type }) => type === "paragraph").map((one) => toString(one));
    assert.ok(paragraphs.includes(oneLine(text)), "the reviewer's notes are whole");
  });
});

Deno.test("no text reaches a terminal as a control code or passes for a heading", async () => {
  const print = (text) => asText(reportWith(text), { colour: false, columns: 60 });
  const headings = (text) => print(text).match(/^\S+/gm);
  const expected = headings("word");
  await holds((text) => {
    assert.equal(printable(print(text)), print(text));
    assert.deepEqual(headings(text), expected);
  });
});

Deno.test("the page loads nothing and has no script", () => {
  assert.doesNotMatch(asHtml(reportWith("word")), /<script|<link|src=|href=|url\(|@import/);
});

Deno.test("a huge report still fits in a pull request, and counts what it leaves out", () => {
  const markdown = asMarkdown(reportWith("long_word ".repeat(200), 12));
  assert.ok(markdown.length <= LONGEST_MARKDOWN, `${markdown.length} characters`);
  assert.match(markdown, /Waivers \(12\)[^#]*and \d+ more/);
});

Deno.test("what no gate examined is shown as a note, never as a pass", () => {
  const report = reportWith("word");
  report.task.gates = [{ gate: "coverage", outcome: "pass", coverage: ["a.py"], warnings: 0 }];
  assert.match(asMarkdown(report), /\*\*note\*\* `coverage`/);
});
