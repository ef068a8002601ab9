import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { HOST_NAMES, HOSTS } from "../hosts/setups.ts";
import { isPersonsKey } from "../hooks/keys.ts";
import { EVERYDAY_COMMANDS } from "./allowlist.ts";
import { blockIn, HASH, MARKUP, withBlock, withoutBlock } from "./blocks.ts";
import { entriesOf, unwire, wire } from "./settings.ts";

const SEEDED = { seed: 6, numRuns: 60 };
const { claude } = HOSTS;

const theirs = { hooks: [{ type: "command", command: "their-hook, // not a comment" }] };
const list = <T>(item: T) => fc.constantFrom([], [item], [item, item]);
const some = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(fields, { requiredKeys: [] });

const value = some({
  version: fc.constant(1),
  hooks: some({ Stop: list(theirs), stop: list(theirs), Other: list(theirs) }),
  permissions: some({ allow: fc.subarray(["Bash(ls:*)", "Bash(dualring check:*)"]) }),
  model: fc.constant("é"),
});

/** JSON as people leave it: any spacing, comments between tokens, trailing commas, a BOM. */
const settingsText = fc.tuple(
  value,
  fc.constantFrom(0, 2, 4, "\t"),
  fc.array(fc.constantFrom("", "", "", "", " ", "\n", " // a, b }  \n", "/* , */"), {
    minLength: 1,
  }),
  fc.boolean(),
  fc.constantFrom("\n", "\r\n"),
  fc.constantFrom("", "\ufeff"),
).map(([settings, indent, fillers, trailing, eol, bom]) => {
  const plain = JSON.stringify(settings, null, indent);
  const text = trailing ? plain.replace(/(?<=["\]}\d])(?=\s*[\]}])/g, ",") : plain;
  const filled = text.replace(
    /"[^"]*"|[^\s"]/g,
    (token, at) => token + fillers[at % fillers.length],
  );
  return bom + filled.replaceAll("\n", eol);
});

const anySettings = fc.oneof(
  { arbitrary: settingsText, weight: 8 },
  fc.constantFrom(undefined, "", "\n", "// only a comment", "{}", "{ }\n", "{\n}\n"),
);

function parsed(text: string) {
  const errors = [];
  const settings = parse(text.replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return settings;
}

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const char of whole) if (char === part[at]) at++;
  return at === part.length;
}

Deno.test("wiring only adds, is done once, and unwiring gives the same bytes back", async () => {
  await fc.assert(
    fc.property(anySettings, fc.constantFrom(...HOST_NAMES), (original, name) => {
      const host = HOSTS[name];
      const { text, receipt } = wire(original, "f.json", host);
      const settings = parsed(text);
      for (const { path, value } of entriesOf(host)) {
        const items = settings[path[0]][path[1]].map((item) => JSON.stringify(item));
        assert.equal(items.filter((item) => item === JSON.stringify(value)).length, 1);
      }
      assert.ok(isSubsequence((original ?? "").replace(/\s/g, ""), text));
      if (original?.includes("\r\n")) assert.doesNotMatch(text, /[^\r]\n/);
      const again = wire(text, "f.json", host, receipt);
      assert.equal(again.text, text);
      assert.equal(unwire(text, "f.json", host, again.receipt), original);
    }),
    SEEDED,
  );
});

Deno.test("a file that the host has rewritten keeps what was added since", () => {
  const { text, receipt } = wire(undefined, "f.json", claude);
  const settings = JSON.parse(text);
  settings.permissions.allow.unshift("Bash(make:*)");
  settings.hooks.Stop.push(theirs);
  settings.hooks.PreToolUse[0].hooks[0].timeout = 5;
  const rewritten = JSON.stringify(settings, null, 4);
  assert.equal(wire(rewritten, "f.json", claude, receipt).text, rewritten);
  for (const known of [receipt, undefined]) {
    assert.deepEqual(JSON.parse(unwire(rewritten, "f.json", claude, known)), {
      hooks: { PreToolUse: settings.hooks.PreToolUse, Stop: [theirs] },
      permissions: { allow: ["Bash(make:*)"] },
    });
  }
});

Deno.test("an upgrade replaces the entries of an older version", () => {
  const older = {
    ...claude,
    hooks: () => ({ ...claude.hooks("old/dualring"), Gone: claude.hooks().Stop }),
  };
  const original = '{\n  "model": "x"\n}\n';
  const first = wire(original, "f.json", older);
  const second = wire(first.text, "f.json", claude, first.receipt);
  assert.deepEqual(JSON.parse(second.text).hooks, claude.hooks());
  assert.equal(unwire(second.text, "f.json", claude, second.receipt), original);
});

Deno.test("settings of a shape that the host would drop are refused with the line", () => {
  const faults = {
    '{\n"hooks": {\n"Stop": [,]}}': /f\.json:3: not valid JSON/,
    "\n[]": /f\.json:2: the file must be an object/,
    '{\n"permissions": 5}': /f\.json:2: permissions must be an object/,
    '{"hooks": {\n\n"Stop": {}}}': /f\.json:3: hooks\.Stop must be a list/,
    '{"hooks": {},\n"hooks": {}}': /f\.json:2: "hooks" is there twice/,
  };
  for (const [text, message] of Object.entries(faults)) {
    assert.throws(() => wire(text, "f.json", claude), message);
  }
});

Deno.test("no command on the allowlist can be continued into a person's key", () => {
  const endings = ["", "revise", "veto", "resume", "record-outer", "set-status", "--revert"];
  for (const command of EVERYDAY_COMMANDS) {
    for (const ending of endings) {
      assert.ok(!isPersonsKey([...command.split(" ").slice(1), ending]), `${command} ${ending}`);
    }
  }
});

const prose = fc.array(fc.constantFrom("a", "# b", "\n", "\r\n", " ", "\ufeff")).map((parts) =>
  parts.join("")
);

Deno.test("a block comes out as it went in, also after it was refreshed", async () => {
  await fc.assert(
    fc.property(
      fc.option(prose, { nil: undefined }),
      fc.constantFrom(HASH, MARKUP),
      (text, mark) => {
        const first = withBlock(text, "old\n", mark);
        assert.equal(withBlock(first, "old\n", mark), first);
        const second = withBlock(first, "new\n", mark);
        assert.match(blockIn(second).body, /^new\r?\n$/);
        assert.equal(withoutBlock(second), text);
      },
    ),
    SEEDED,
  );
});

Deno.test("lines added after a block stay lines, and an edited block stays whole", () => {
  assert.equal(withoutBlock(`${withBlock("dist", ".env\n", HASH)}tmp\n`), "dist\ntmp\n");
  const edited = withBlock("dist\n", ".env\n", HASH).replace(".env\n", ".env\nmine\n");
  assert.equal(withoutBlock(edited), edited);
  assert.equal(withBlock(edited, "other\n", HASH), edited);
});
