import assert from "node:assert/strict";
import { join } from "pathe";
import type { HookEvent } from "../hooks/event.ts";
import { listDirectory } from "../system/files.ts";
import { PROJECT } from "../testing/sandbox.ts";
import { HOOK_ADAPTERS } from "./hook-adapters.ts";
import { editsOfPatch } from "./patch.ts";

function summary(event: HookEvent | undefined): string {
  if (!event) return "nothing";
  if (event.moment === "session") return event.fresh ? "session" : "session again";
  if (event.moment === "stop" && event.helpersRunning) return "stop with helpers";
  if (!("call" in event)) return event.moment;
  const { moment, call } = event;
  return `${moment} ${call.kind}`;
}

/** What each payload in fixtures/payloads means, by the first pattern that its name matches. */
const MEANINGS: [RegExp, string][] = [
  [/task-notification|compaction|Agent\.json$(?<=Use\.Agent\.json)|PreCompact/, "nothing"],
  [/^SessionStart\.(resume|compact)/, "session again"],
  [/^sessionStart/i, "session"],
  [/^sessionEnd|aborted/i, "session-end"],
  [/Prompt|^BeforeAgent/, "prompt"],
  [/^(pre|before).*(Bash|shell)/i, "before shell"],
  [/^(pre|before)/i, "before edit"],
  [/^Stop\.background/, "stop with helpers"],
  [/^stop|^AfterAgent/i, "stop"],
  [/^(post|after).*(Bash|shell)/i, "after shell"],
  [/^(post|after)/i, "after edit"],
  [/^SubagentStop/, "subagent-end"],
  [/^ConfigChange/, "settings"],
];

for (const [host, adapter] of Object.entries(HOOK_ADAPTERS)) {
  const origin = host === "cursor" ? "documented" : "captured";
  Deno.test(`every ${origin} payload of ${host} is read as what it means`, () => {
    const folder = join(PROJECT, "fixtures/payloads", host);
    const files = listDirectory(folder).map(({ name }) => name);
    assert.ok(files.length > 8);
    for (const name of files) {
      const event = adapter.read(JSON.parse(Deno.readTextFileSync(join(folder, name))));
      const meaning = MEANINGS.find(([pattern]) => pattern.test(name.replace(".via-shell", "")));
      assert.equal(summary(event), meaning?.[1], name);
      const edits = event?.call?.edits ?? [];
      for (const path of [event?.cwd ?? "/repo", ...edits.map((edit) => edit.path)]) {
        assert.match(path, /^\/repo(\/|$)/, name);
      }
    }
  });
}

const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

Deno.test("a patch names every file that it adds, changes, moves or deletes", () => {
  const edits = editsOfPatch(
    patch(
      "*** Add File: new file.txt ",
      "+*** Delete File: only-text",
      "  *** Update File: ../a.txt",
      "*** Move to: /elsewhere/b.txt",
      "@@",
      "-one",
      "+two",
      "*** Delete File: c.txt",
    ).replaceAll("\n", "\r\n"),
    "/repo/sub",
  );
  assert.deepEqual(edits.map(({ path, after }) => [path, after(undefined)]), [
    ["/repo/sub/new file.txt", "*** Delete File: only-text\n"],
    ["/repo/a.txt", null],
    ["/elsewhere/b.txt", undefined],
    ["/repo/sub/c.txt", null],
  ]);
});

Deno.test("a patch's hunks give the file's next text, or nothing if they do not fit", () => {
  const after = (...lines: string[]) =>
    editsOfPatch(patch("*** Update File: a", ...lines), "/")[0].after("a\r\nx\r\n\r\nb  \r\nx\r\n");
  assert.equal(after("@@", "-x", "+y"), "a\ny\n\nb  \nx\n");
  assert.equal(after("@@ b", "-x", "+y"), "a\nx\n\nb  \ny\n");
  assert.equal(after("@@", "-x", "+y", "*** End of File"), "a\nx\n\nb  \ny\n");
  assert.equal(after("-a", " x", "", "@@", "+z"), "x\n\nb  \nx\nz\n");
  assert.equal(after("@@", "-missing", "+y"), undefined);
});
