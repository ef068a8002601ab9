import assert from "node:assert/strict";
import { exists } from "../system/files.ts";
import { BLUEPRINT_FILE, blueprintText, QUEUE_FILE, queueText } from "../testing/blueprints.ts";
import { configWith, prompted, sample } from "../testing/sample.ts";

const PASS = "dualring check; dualring loop-state record-outer --verdict pass";
const plan = async (box, code, ...words) =>
  (await box.expect(code, "plan", ...words, "--json")).json;

/** A sample whose queue is loaded and not committed. */
async function planned(items, files = {}, ...flags) {
  const box = await sample(files);
  box.write({ [QUEUE_FILE]: queueText(items) });
  await plan(box, 0, "init", ...flags);
  return box;
}

Deno.test("items go in order, and each needs its own convergence", async () => {
  const open_decisions = [{ id: "unit", kind: "resolve-now", question: "Which unit?" }];
  const part = { blueprint: BLUEPRINT_FILE, blueprint_subset: ["AC-2"], open_decisions };
  using box = await planned(
    [{ item_id: "a", title: "Say two" }, { item_id: "b", depends_on: ["a"], ...part }],
    { [BLUEPRINT_FILE]: blueprintText() },
  );
  assert.match((await plan(box, 1, "claim", "b")).error, /b depends on a \(pending\)/);
  assert.equal((await plan(box, 0, "claim", "a")).worktree, null);
  await box.sh(`echo two > a.txt; ${PASS}`);
  assert.ok(exists(box.path((await plan(box, 0, "complete", "a")).run_record)));

  assert.match((await plan(box, 1, "claim", "b")).error, /Which unit\?/);
  await plan(box, 0, "resolve-odp", "b", "unit", "--resolution", "Cents");
  assert.match((await plan(box, 0, "claim", "b")).goal, /AC-2: Given no items.*\n.*Cents/);
  assert.match((await plan(box, 1, "complete", "b")).error, /Not converged/);
  await box.sh(`dualring abandon; dualring start b --goal Nothing; ${PASS}`);
  assert.match((await plan(box, 1, "complete", "b")).error, /no other task's results count/);
});

Deno.test("items claimed together keep their own state, and their work comes back", async () => {
  const item = (item_id, ...files) => ({ item_id, title: item_id, files });
  using box = await planned([item("../a", "a.txt"), item("b", "b.*"), item("c", "*.txt")]);
  const agent = await prompted(box);
  assert.match((await plan(box, 1, "claim", "../a", "c")).error, /both touch a\.txt/);
  const [a, b] = (await plan(box, 0, "claim", "../a", "b")).items.map(({ worktree }) => worktree);
  assert.ok([a, b].every((folder) => folder.startsWith(box.path(".dualring/items/shop/"))));
  assert.ok((await agent.write(`${a}/a.txt`, "two\n")).silent);
  await box.sh(PASS, { cwd: a });
  await plan(box, 1, "complete", "b");
  await box.sh(`echo b > b.md; git add b.md; git commit -qm b; ${PASS}; dualring plan complete b`, {
    cwd: b,
  });
  assert.equal((await plan(box, 0, "complete", "../a")).merges[0].outcome, "merged");

  assert.deepEqual([box.read("a.txt"), box.read("b.md"), exists(a), exists(b)], [
    "two\n",
    "b\n",
    false,
    false,
  ]);
  assert.equal(await box.sh("git diff --cached; git rev-list --count HEAD"), "1");
  assert.equal(await box.sh("git show --name-only --format= refs/dualring/items/shop/b"), "b.md");
  await plan(box, 0, "claim", "c");
  await box.expect(0, "check");
});

Deno.test("a merge waits for the checkout, and a conflict reopens the item with both sides", async () => {
  using box = await planned([{ item_id: "a" }, { item_id: "b" }]);
  await plan(box, 0, "claim", "a");
  box.write({ "a.txt": "from a\n" });
  const { worktree: cwd } = await plan(box, 0, "claim", "b");
  assert.equal(await box.sh(`cat a.txt; echo from b > a.txt; (${PASS}) >&2`, { cwd }), "one");
  assert.equal((await plan(box, 0, "complete", "b")).merges[0].outcome, "waiting");
  await box.sh(PASS);
  assert.equal((await plan(box, 0, "complete", "a")).merges[0].outcome, "reopened");
  assert.equal(box.read("a.txt"), "from a\n");
  assert.match(box.read(`${cwd}/a.txt`), /from a\n=+\nfrom b/);
  await box.sh(`echo both > a.txt; ${PASS}; dualring plan complete b`, { cwd });
  assert.equal(box.read("a.txt"), "both\n");
  const { final_status, converged } = await plan(box, 0, "aggregate");
  assert.deepEqual([final_status, converged], ["done", true]);
});

Deno.test("work that passes alone and fails with the checkout is not merged", async () => {
  const custom = [{ name: "one", command: ["sh", "-c", "! ls x y"], files: ["*"] }];
  using box = await planned([{ item_id: "a" }], {
    "dualring.jsonc": configWith({ gates: { custom } }),
  });
  box.write({ "uv.lock": "", ".venv/pyvenv.cfg": "" });
  const { stdout } = await box.expect(0, "plan", "claim", "a", "--worktree");
  assert.match(stdout, /no \.venv yet\. Run there: uv sync/);
  const cwd = /cd (.*)/.exec(stdout)[1];
  await box.sh(`touch x; ${PASS}`, { cwd });
  box.write({ y: "" });
  assert.match((await plan(box, 1, "complete", "a")).merges[0].detail, /Together they fail/);
  assert.ok(!exists(box.path("x")));
});

Deno.test("blocked work is neither lost nor let through, and three blocks wait for a person", async () => {
  using box = await planned([{ item_id: "a" }, { item_id: "b" }, {
    item_id: "c",
    depends_on: "b",
  }]);
  await box.sh("dualring plan claim a; echo BAD > a.txt; dualring plan block a --root-cause hard");
  await plan(box, 0, "claim", "b");
  assert.match((await box.expect(1, "check")).stdout, /BAD is not allowed/);
  await box.sh("dualring plan block b --root-cause hard; dualring plan block a --root-cause still");
  assert.match((await plan(box, 1, "claim", "a")).error, /3 blocks in a row/);
  const agent = await prompted(box);
  assert.equal((await agent.bash("dualring plan resume")).verdict, "ask");
  await plan(box, 0, "resume", "a");

  const { worktree } = await plan(box, 0, "claim", "a", "--worktree");
  box.write({ [`${worktree}/half.md`]: "half" });
  await plan(box, 0, "skip", "a");
  const { items } = await plan(box, 0, "get");
  assert.equal(await box.sh(`git show ${items.a.ref}:half.md ${items.a.ref}:a.txt`), "halfone");
  assert.deepEqual((await plan(box, 0, "next")).unsatisfied_deps, { c: ["b"] });
});

Deno.test("only a revision changes a loaded queue, and progress survives it", async () => {
  const items = Array.from(
    { length: 1000 },
    (_, n) => ({ item_id: `i${n}`, files: [`src/${n}/**`] }),
  );
  using box = await planned(items);
  assert.equal((await plan(box, 0, "check-breaker")).action, "hard-terminate");
  await plan(box, 0, "skip", "i0");
  await box.sh(`sed -i '/"i1"/d' ${QUEUE_FILE}`);
  await plan(box, 1, "sync");
  assert.match((await plan(box, 1, "claim", "i2")).error, /not as it was frozen/);
  await box.sh(
    `dualring blueprint revise ${QUEUE_FILE}; dualring plan freeze; dualring plan sync --max-items 0`,
  );
  const { item, ready, status } = await plan(box, 0, "next");
  assert.deepEqual([item.item_id, ready.length, status], ["i2", 998, "chaining"]);
});

Deno.test("of two commands that claim one item at once, one wins", async () => {
  using box = await planned([{ item_id: "a" }]);
  const tries = await Promise.all([1, 2].map(() => box.dualring("plan", "claim", "a")));
  assert.deepEqual(tries.map(({ code }) => code).sort(), [0, 1]);
});

Deno.test("deleting the state folder resets neither a plan's progress nor a skip", async () => {
  using box = await sample({ [QUEUE_FILE]: queueText([{ item_id: "I1" }, { item_id: "I2" }]) });
  await box.sh("dualring plan init shop; dualring plan skip I1; git clean -qfdx");
  assert.match((await box.expect(0, "plan", "init", "shop")).stdout, /1 skipped/);
  await box.expect(1, "plan", "claim", "I1");
});
