import assert from "node:assert/strict";
import { findingsOf } from "../findings/finding.ts";
import { exists } from "../system/files.ts";
import { Agent } from "../testing/agent.ts";
import { BLUEPRINT_FILE as FILE, blueprintText, MAPPING_SECTION } from "../testing/blueprints.ts";
import { prompted, sample, statusOf } from "../testing/sample.ts";
import { Sandbox } from "../testing/sandbox.ts";

const FROZEN = blueprintText();
const DRAFT = blueprintText("status: draft");
const WEAKEN = `sed -i s/zero/anything/ ${FILE}`;

async function found(box, code, ...flags) {
  const { gates } = (await box.expect(code, "check", "--json", ...flags)).json;
  return findingsOf(gates).filter(({ rule }) => rule.startsWith("frozen-"));
}

/** The check that CI runs: a clone has no local state. */
async function inCi(box, code, base) {
  await box.sh("rm -rf .dualring .git/dualring-journal.jsonl");
  return await found(box, code, "--base", base);
}

Deno.test("an edit may add a mapping line and nothing else, by whatever path it comes", async () => {
  const saved = `\ufeff${blueprintText("Status: Frozen # v1")}${MAPPING_SECTION}`;
  using box = await sample();
  box.write({ [FILE]: saved.replaceAll("\n", "\r\n") });
  await box.sh(`ln -s ${FILE} link.md`);
  const agent = await prompted(box);
  const denied = await agent.edit("link.md", "zero", "anything");
  assert.equal(denied.verdict, "deny");
  assert.match(denied.agent, /is frozen.*blueprint revise/);
  const tool_input = {
    file_path: `${box.root}/docs/../${FILE}`,
    content: saved.replace("_sum", ""),
  };
  assert.equal(
    (await agent.hook("PreToolUse", { tool_name: "Write", tool_input })).verdict,
    "deny",
  );
  assert.equal((await agent.write(`${FILE}.pin`, "{}")).verdict, "deny");
  assert.ok((await agent.edit(FILE, "test_sum", "test_sum\r\n- AC-2 -> test_zero")).silent);
  assert.ok((await agent.bash(`grep AC-1 ${FILE} >&2; cat ${FILE}`)).silent);
});

Deno.test("a shell call that changes an uncommitted frozen file is told how to restore it", async () => {
  using box = await sample({ [FILE]: DRAFT });
  box.script("tidy", `mv ${FILE} notes.md`);
  box.script("weaken", WEAKEN);
  box.script("revert", `git checkout -q -- ${FILE}`);
  const agent = await prompted(box);
  assert.ok((await agent.write(FILE, FROZEN)).silent);
  for (const script of ["weaken", "tidy", "revert"]) {
    const heard = await agent.bash(script);
    const [restore] = /dualring blueprint restore \S+ --from \w+/.exec(heard.agent) ?? [];
    assert.ok(restore, `${script}: ${heard.agent}`);
    if (script === "revert") assert.equal((await found(box, 1))[0].suggestion, restore);
    assert.ok((await agent.bash(restore)).silent);
    assert.equal(box.read(FILE), FROZEN);
  }
  assert.match(await box.sh("cat .dualring/replaced/*/*"), /anything/);
});

Deno.test("flipping the status and back, or freezing again, blesses no change", async () => {
  using box = await sample({ [FILE]: FROZEN });
  await box.sh(`sed -i s/frozen/revising/ ${FILE}; ${WEAKEN}`);
  assert.match((await box.expect(1, "blueprint", "freeze", FILE)).stderr, /blueprint restore/);
  await box.sh(`sed -i s/revising/frozen/ ${FILE}`);
  assert.equal((await found(box, 1))[0].line, 16);
  await box.commit();
  await box.sh("rm -rf .dualring");
  await box.expect(0, "blueprint", "freeze", FILE);
  await box.commit();
  const [finding] = await inCi(box, 1, "HEAD~2");
  await box.sh(finding.suggestion);
  assert.equal(box.read(FILE), FROZEN);
});

Deno.test("CI catches a blueprint that was frozen after the base, then changed or deleted", async () => {
  using box = await sample();
  const base = await box.commit();
  await box.commit({ [FILE]: FROZEN, "a.txt": "two\n" });
  await box.sh(`${WEAKEN}; git commit -qam weaken`);
  assert.match((await inCi(box, 1, base))[0].detail, /was changed/);
  await box.sh(`git rm -q ${FILE}; git commit -qm drop`);
  assert.match((await inCi(box, 1, base))[0].detail, /was deleted/);
  await box.expect(0, "blueprint", "revise", FILE, "--retire", "--why", "not needed");
  assert.match((await inCi(box, 0, base))[0].detail, /^Retired .* by Test: not needed/);
});

Deno.test("the record alone convicts a change that was squashed with the freeze", async () => {
  using box = await sample();
  await box.expect(0, "blueprint", "new", "cart");
  await box.expect(1, "blueprint", "freeze", "cart");
  box.write({ [FILE]: DRAFT });
  await box.expect(1, "start", "cart", "--blueprint", FILE);
  await box.expect(0, "blueprint", "freeze", "cart");
  await box.sh(WEAKEN);
  await box.commit();
  assert.equal((await inCi(box, 1, "HEAD~"))[0].severity, "blocker");
});

Deno.test("a revision suspends the task, a freeze reopens it, and the reviewer is told", async () => {
  using box = await sample({ [FILE]: FROZEN });
  await box.expect(1, "start", "cart", "--blueprint", `${FILE}.missing`);
  await box.expect(0, "start", "cart", "--blueprint", FILE);
  await box.expect(0, "blueprint", "revise", "--why", "AC-2 is wrong");
  assert.equal((await statusOf(box)).status, "suspended");
  await box.sh(WEAKEN);
  assert.equal((await box.expect(0, "blueprint", "freeze", "--json")).json.version, "v2");
  const state = (await box.expect(0, "loop-state", "get")).json;
  assert.deepEqual([state.status, state.blueprint_version], ["inner_running", "v2"]);
  await box.commit();
  const { stdout } = await box.expect(0, "check", "--base", "HEAD~");
  assert.match(stdout, /frozen-file-revised.*then frozen again: AC-2 is wrong/);

  await box.expect(0, "blueprint", "map", "ac-2", "test_zero");
  await box.expect(2, "blueprint", "map", "AC-3", "test_zero");
  await box.sh(`git checkout -q -- ${FILE}`);
  assert.match((await found(box, 1))[0].detail, /lost the mapping line "AC-2 -> test_zero"/);
});

Deno.test("a task that is resumed in mid-revision cannot pass until the freeze", async () => {
  using box = await sample({ [FILE]: FROZEN });
  await box.sh(
    `dualring start cart --blueprint ${FILE}; dualring blueprint revise; dualring resume`,
  );
  assert.equal((await found(box, 1))[0].suggestion, `dualring blueprint freeze ${FILE}`);
});

Deno.test("two branches' freezes, a pulled revision and a CRLF checkout block nobody", async () => {
  const other = FILE.replace("cart", "wish");
  using box = await sample({ [FILE]: FROZEN, [other]: DRAFT, "DESIGN.md": "# Look\n" });
  await box.sh(`
    git clone -q -c core.autocrlf=true . ../clone
    dualring blueprint revise ${FILE}; ${WEAKEN}; dualring blueprint freeze ${FILE}
    dualring blueprint freeze DESIGN.md; git add -A; git commit -qm revise
    cd ../clone; dualring blueprint freeze ${other}; git add -A; git commit -qm wish`);
  const agent = new Agent(box, "s", "../clone");
  await agent.prompt();
  const pulled = await agent.bash("git pull -q --no-rebase --no-edit");
  assert.ok(pulled.silent && pulled.code === 0, pulled.agent + pulled.output);
  assert.match(box.read("../clone/DESIGN.md"), /\r\n/);
  await box.sh("dualring check --base origin/main~", { cwd: "../clone" });
  assert.equal((await agent.edit("../clone/DESIGN.md", "Look", "Feel")).verdict, "deny");
});

Deno.test("an agent may resolve a merge of two branches' mapping lines", async () => {
  const mapped = FROZEN + MAPPING_SECTION;
  using box = await sample({ [FILE]: mapped });
  await box.sh(`
    git switch -qc side; echo '- AC-2 -> a' >> ${FILE}; git commit -qam a
    git switch -q main; echo '- AC-2 -> b' >> ${FILE}; git commit -qam b; ! git merge side`);
  const agent = await prompted(box);
  assert.equal((await agent.write(FILE, `${mapped}- AC-2 -> a\n`)).verdict, "deny");
  assert.equal((await agent.write(FILE, `${mapped}- AC-2 -> a\n- AC-2 -> b\n`)).verdict, "allow");
});

Deno.test("a person can move a frozen file, and it stays frozen", async () => {
  using box = await Sandbox.repo({ "openapi.yaml": "openapi: 3.1.0\n" });
  await box.expect(0, "blueprint", "freeze", "openapi.yaml");
  await box.commit();
  await box.expect(2, "blueprint", "revise", "openapi.yaml", "--move-to", "../openapi.yaml");
  await box.expect(0, "blueprint", "revise", "openapi.yaml", "--move-to", "api/openapi.yaml");
  assert.ok(!exists(box.path("openapi.yaml")));
  box.write({ "api/openapi.yaml": "openapi: 3.0.0\n" });
  assert.deepEqual((await found(box, 1)).map(({ rule, file }) => `${rule} ${file}`).sort(), [
    "frozen-file-changed api/openapi.yaml",
    "frozen-file-revised openapi.yaml",
  ]);
});

Deno.test("a file that cannot be pinned or rewritten is refused, and stays as it is", async () => {
  const latin1 = Uint8Array.from(DRAFT.replace("Cart", "Caf\xe9"), (char) => char.charCodeAt(0));
  using box = await Sandbox.repo({ [FILE]: latin1, ".gitignore": "swagger.*\n" });
  await box.sh("ln -s .gitignore DESIGN.md; echo {} > swagger.json");
  assert.match((await box.expect(2, "blueprint", "freeze", FILE)).stderr, /:\d+: not UTF-8/);
  assert.match((await box.expect(2, "blueprint", "freeze", "DESIGN.md")).stderr, /symlink/);
  assert.match((await box.expect(1, "blueprint", "freeze", "swagger.json")).stderr, /git ignores/);
  assert.equal(await box.sh("git status --short"), "?? DESIGN.md");
});

Deno.test("a patch that moves or deletes a frozen file is denied", async () => {
  using box = await sample({ [FILE]: FROZEN });
  for (const body of [`Delete File: ${FILE}`, `Update File: ${FILE}\n*** Move to: free.md`]) {
    const stdin = JSON.stringify({
      ...{ session_id: "s", cwd: box.root, hook_event_name: "PreToolUse" },
      tool_name: "apply_patch",
      tool_input: { command: `*** Begin Patch\n*** ${body}\n*** End Patch\n` },
    });
    assert.match(
      (await box.call(["dualring", "hook", "codex"], { stdin })).stdout,
      /deny.*is frozen/,
    );
  }
});
