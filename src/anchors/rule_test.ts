import assert from "node:assert/strict";
import * as fc from "fast-check";
import { BLUEPRINT_FILE, blueprintText, MAPPING_SECTION } from "../testing/blueprints.ts";
import { saysFrozen, withFields } from "./frontmatter.ts";
import { withPair } from "./mapping.ts";
import { parseRecord, recordLine } from "./record.ts";
import { breachOf, frozenForm, pinOf } from "./rule.ts";

const BARE = blueprintText();
const MAPPED = BARE + MAPPING_SECTION;
const form = (text, ...lines) => (
  { path: BLUEPRINT_FILE, text, record: parseRecord(lines.join(""), "r") }
);
const freeze = (text, at = "1") =>
  recordLine({ act: "freeze", at, ...pinOf(BLUEPRINT_FILE, text) });
const REVISE = recordLine({ act: "revise", at: "2" });
const breach = (before, after) => breachOf(form(before), form(after))?.what;

Deno.test("every spelling of the status freezes, and only the status does", () => {
  const frozen = ['status: "frozen"', "Status: Frozen # v1", "'status' :\tFROZEN", "status:frozen"];
  for (const line of [...frozen, "status: frozen\nbroken: [yaml"]) {
    assert.ok(saysFrozen(`\ufeff\n${blueprintText(line)}`.replaceAll("\n", "\r\n")), line);
  }
  for (const line of ["status: unfrozen", "status: draft # frozen", "old:\n  status: frozen"]) {
    assert.ok(!saysFrozen(`${blueprintText(line)}\nstatus: frozen\n`), line);
  }
});

Deno.test("setting a field keeps the BOM, the line ends and every other line", () => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const draft = windows(blueprintText("Status: draft"));
  assert.equal(withFields(draft, { status: "frozen" }), windows(BARE));
});

Deno.test("the mapping may grow, and line ends are no change", () => {
  const inTheMiddle = BARE.replace("\n## Non-", `${MAPPING_SECTION}\n## Non-`);
  for (const after of [MAPPED, inTheMiddle, `\ufeff${BARE.replaceAll("\n", "\r\n")}\r\n`]) {
    assert.equal(breach(BARE, after), undefined);
  }
  assert.equal(breach(MAPPED, `${MAPPED}\n* AC-2 → test_zero\n`), undefined);
});

Deno.test("a pair may not go, be renamed or be hidden, and no text rides in with one", () => {
  assert.match(breach(MAPPED, BARE), /lost the mapping line "AC-1 -> test_sum"/);
  assert.match(breach(MAPPED, MAPPED.replace("test_sum", "test_other")), /lost the mapping/);
  const tricks = [
    MAPPED.replace("- AC-1 -> test_sum", "<!--\n- AC-1 -> test_sum\n-->"),
    `${MAPPED}AC-2 is optional.\n`,
    MAPPED.replace("- AC-2:", "## Acceptance-Criteria -> Test Mapping\n- AC-2:"),
    MAPPED.replace("Test Mapping", "Test Mapping (and AC-2 is void)"),
    MAPPED.replace("- NFR-1", "- AC-2 -> test_zero\n- NFR-1"),
  ];
  for (const trick of tricks) assert.equal(breach(MAPPED, trick), "was changed", trick);
});

Deno.test("only a new revision on record lets the text change", () => {
  const edited = BARE.replace("zero", "anything");
  const v1 = form(BARE, freeze(BARE));
  const v2 = form(edited, freeze(BARE), REVISE, freeze(edited, "3"));
  assert.equal(breachOf(v1, v2), undefined);
  assert.equal(breachOf(v1, form(edited, freeze(BARE), freeze(edited))).line, 16);
  assert.ok(breachOf(v1, form(edited, freeze(BARE), '{"format":1,"act":"revise","at":"2"}\n')));
  assert.match(breachOf(v1, form(BARE)).what, /lost entries/);
  assert.ok(breachOf(v1, { ...v2, text: BARE }), "the new freeze holds too");
  assert.ok(breachOf(v2, { ...v2, text: BARE }), "an old revision excuses nothing");
  assert.equal(frozenForm([form(undefined), v1, form(edited), v2, v1]), v2);
});

Deno.test("adding pairs never breaches a freeze, and changing any other character does", async () => {
  const test = fc.stringMatching(/^[\w/:.<>*#[\]-][ -~]{0,20}\w$/);
  const letters = [...BARE.matchAll(/\w/g)].map(({ index }) => index);
  await fc.assert(
    fc.property(fc.array(test, { maxLength: 3 }), fc.constantFrom(...letters), (tests, at) => {
      const grown = tests.map((name) => `AC-1 -> ${name}`).reduce(withPair, BARE);
      assert.equal(breach(BARE, grown), undefined);
      assert.ok(breach(BARE, `${grown.slice(0, at)}é${grown.slice(at + 1)}`));
    }),
    { seed: 2, numRuns: 60 },
  );
});
