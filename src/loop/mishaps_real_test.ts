import assert from "node:assert/strict";
import { exists } from "../system/files.ts";
import { signalProcess } from "../system/kill.ts";
import { which } from "../system/which.ts";
import { condaBin } from "../testing/installs.ts";
import { StandIn } from "../testing/reviewer.ts";
import {
  bothRingsPass,
  configWith,
  rule,
  sample,
  statusOf,
  WORDS_GATE,
} from "../testing/sample.ts";
import { DUALRING, type Sandbox } from "../testing/sandbox.ts";

async function until(what: string, holds: () => boolean | Promise<boolean>) {
  for (const began = Date.now(); !await holds();) {
    assert.ok(Date.now() - began < 60_000, `waited in vain until ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

const leftovers = (box: Sandbox) =>
  box.sh(`ls "$TMPDIR"; find . -name '*.tmp' -o -name 'dualring-tmp-*' -o -name '*index*.lock'`);

/** Shell code that waits to be interrupted, if the test has asked for that. */
const hang = (box: Sandbox) =>
  `if rm '${box.folder}/hang' 2>/dev/null; then sleep 600 & echo $! > '${box.folder}/p'; ` +
  `mv '${box.folder}/p' '${box.folder}/pid'; wait; fi`;

for (const signal of ["SIGINT", "SIGKILL"] as const) {
  Deno.test(`${signal} in the base's gate or a review leaves no process and no checkout`, async () => {
    const gates = { custom: [{ ...WORDS_GATE, command: ["slow", "{files}"] }] };
    using box = await sample({ "dualring.jsonc": configWith({ gates }), "a.txt": "BAD\n" });
    box.script("slow", `test -d .dualring || { ${hang(box)}; }; sh lint.sh "$@"`);
    new StandIn(box).plays({ first: hang(box) });
    await box.expect(0, "start", "t", "--goal", "Say two");
    box.write({ "a.txt": "BAD\ntwo\n" });
    for (const command of ["check", "review"]) {
      await box.sh("rm -f ../pid; touch ../hang");
      const child = box.spawn([DUALRING, command]);
      await until(`${command} hangs`, () => exists(box.path("../pid")));
      assert.notEqual(await leftovers(box), "");
      signalProcess(child.pid, signal);
      await child.output();
      // A zombie has no command line.
      const ended = async () => await box.sh("cat /proc/$(cat ../pid)/cmdline || :") === "";
      await until("its child is gone", ended);
      if (signal === "SIGINT") assert.equal(await leftovers(box), "");
      await box.expect(1, "done");
      await box.expect(0, command);
      assert.equal(await leftovers(box), "");
    }
    await box.expect(0, "done");
  });
}

Deno.test("after kill -9 at any call to git, the next command works and no file is lost", async () => {
  using box = await sample();
  const count = `${box.folder}/calls`;
  box.script(
    "git",
    `echo >> '${count}'; n=$(wc -l < '${count}'); '${which("git")}' "$@"; code=$?
     if [ -n "$DIE_AT" ] && [ "$n" -ge "$DIE_AT" ]; then kill -9 $PPID; fi; exit $code`,
  );
  /** Kills it after ever more calls, until it gets to its end. */
  async function survive(args: string[], stdin: string, after = async () => {}) {
    for (let at = 1;; at += Number(Deno.env.get("STRIDE") ?? 2)) {
      box.write({ [count]: "" });
      const { code, output } = await box.call([DUALRING, ...args], {
        env: { DIE_AT: `${at}` },
        stdin,
      });
      if (code !== 137) return assert.ok(code === 0 && at > 1, `${args} at ${at}: ${output}`);
      await after();
    }
  }
  const hook = (hook_event_name: string) =>
    JSON.stringify({ session_id: "s", cwd: box.root, hook_event_name });
  await survive(["hook", "claude"], hook("UserPromptSubmit"));
  await survive(["start", "t", "--goal", "Say two"], "", async () => {
    if ((await statusOf(box)).task) await box.expect(0, "abandon");
  });
  const work = { "a.txt": "two\n", "new/b.txt": "new\n" };
  box.write(work);
  await survive(["hook", "claude"], hook("Stop"));
  await survive(["snapshot", "restore", "t"], "", async () => {
    if (box.read("a.txt") === "two\n") return assert.equal(box.read("new/b.txt"), "new\n");
    const { snapshots } = (await box.expect(0, "snapshot", "list", "--json")).json;
    await box.expect(0, "snapshot", "restore", snapshots.at(-1).id);
    for (const [name, text] of Object.entries(work)) assert.equal(box.read(name), text);
  });
  assert.equal(await box.sh("git fsck --no-dangling; git status --porcelain"), "");
  assert.equal(await leftovers(box), "");
});

Deno.test("a torn private index is rebuilt, and the evidence stands", async () => {
  using box = await sample();
  await bothRingsPass(box);
  box.write({ ".dualring/git/index": "DIRC", ".dualring/git/raw-index": "DIRC" });
  await box.expect(0, "snapshot", "create", "t");
  await box.expect(0, "done");
});

Deno.test("when a write fails for lack of room, nothing is lost and the fix is named", async () => {
  using box = await sample({ "big.bin": "x".repeat(2 ** 20) });
  const full = (blocks: number, command: string) =>
    box.call(["sh", "-c", `trap '' XFSZ; ulimit -f ${blocks}; exec dualring ${command}`]);
  await box.expect(0, "start", "t", "--goal", "Say two");
  box.write({ "a.txt": "two\n", "big.bin": "small\n" });
  for (const command of ["check", "pause --why full", "snapshot create t"]) {
    const { code, output } = await full(0, command);
    assert.equal(code, 3, output);
    assert.match(output, /fix: free some/);
  }
  const { stderr } = await full(500, "snapshot restore t");
  const undo = /stopped half way[^]*dualring snapshot restore (\w+)/.exec(stderr)?.[1];
  await box.expect(0, "snapshot", "restore", undo ?? assert.fail(stderr));
  assert.equal(box.read("big.bin") + box.read("a.txt"), "small\ntwo\n");
  await box.expect(0, "check");
  await rule(box, "pass");
  await box.expect(0, "done");
  assert.equal(await leftovers(box), "");
});

Deno.test("a task converges with a read-only .git, and a read-only folder is named", async () => {
  using box = await sample();
  // Without these capabilities root is held to file modes like anyone else.
  const bound = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-fowner"] : [];
  const call = (script: string) => box.call([...bound, "sh", "-ec", script]);
  try {
    await box.sh("chmod -R a-w .");
    const { code, output } = await call("dualring check");
    assert.equal(code, 3, output);
    assert.match(output, /Cannot write .*\.dualring[^]*fix: make the folder writable/);
    await box.sh("chmod u+w . a.txt");
    const job = await call(`dualring start t --goal two; echo two > a.txt; dualring check
      dualring loop-state record-outer --verdict pass; dualring done
      echo six > a.txt; dualring snapshot restore t`);
    assert.equal(job.code, 0, job.output);
    assert.equal(box.read("a.txt"), "two\n");
    await box.sh("chmod -R a-w .");
    assert.match((await call("dualring check")).output, /Permission denied[^]*fix: give/);
  } finally {
    await box.sh("chmod -R u+w .");
  }
});

Deno.test("LFS files count by their content, and come back whole from a snapshot", async () => {
  using box = await sample();
  Deno.symlinkSync(`${await condaBin("git-lfs=3")}/git-lfs`, `${box.bin}/git-lfs`);
  await box.sh("git lfs install --skip-repo; git lfs track '*.bin'");
  await box.commit({ "model.bin": "first\n" });
  await bothRingsPass(box);
  box.write({ "model.bin": "later\n" });
  await box.expect(1, "done");
  const { undo } = (await box.expect(0, "snapshot", "restore", "t", "--json")).json;
  assert.equal(box.read("model.bin"), "first\n");
  await box.expect(0, "snapshot", "restore", undo);
  assert.equal(box.read("model.bin"), "later\n");

  await box.sh("git checkout -q .; rm model.bin; GIT_LFS_SKIP_SMUDGE=1 git checkout -q .");
  assert.match(box.read("model.bin"), /^version /);
  assert.match((await box.expect(0, "check")).stdout, /nothing differs/);
});
