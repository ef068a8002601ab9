import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../testing/sandbox.ts";

/** Every file's kind, mode and bytes. */
const picture = (box) =>
  box.sh(`find . -name .git -prune -o -name .dualring -prune -o -type l -printf '%p -> %l\\n' \\
    -o -type f -printf '%m ' -exec cksum {} \\; | sort`);

const snapshot = async (box, ...args) => (await box.expect(0, "snapshot", ...args, "--json")).json;

const NAMES = ["a", "b.txt", "d", "d/e", "d/e/f", "-x", "café [id].txt"];
const STEPS = [
  `printf 'one\\r\\ntwo\\n' > "$F"`,
  `printf 'lf\\n' >> "$F"`,
  `rm -rf "$F"`,
  `chmod +x "$F"`,
  `rm -rf "$F"; ln -s nowhere "$F"`,
  `rm -rf "$F"; mkdir "$F"; echo in > "$F/e"`,
  `git add -A`,
];

Deno.test("a restore gives back every byte, and so does its undo", async () => {
  const script = fc.array(fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom(...STEPS)), {
    minLength: 4,
    maxLength: 9,
  })
    .map((steps) => steps.map(([name, step]) => `F='./${name}'; (${step}) || true`).join("\n"));
  await fc.assert(
    fc.asyncProperty(script, script, async (first, second) => {
      using box = await Sandbox.repo({
        "a": "a\r\n",
        "d/e/f": "f\n",
        ".gitattributes": "*.txt text eol=crlf\n",
      });
      await box.sh(`git config core.autocrlf input; ${first}`);
      const before = await picture(box);
      await snapshot(box, "create", "t");
      await box.sh(second);
      const [after, index] = [await picture(box), await box.sh("cksum .git/index")];
      const { undo } = await snapshot(box, "restore", "t");
      assert.equal(await picture(box), before);
      await snapshot(box, "restore", undo);
      assert.equal(await picture(box), after);
      assert.equal(await box.sh("cksum .git/index"), index);
    }),
    { seed: 1, numRuns: Number(Deno.env.get("RUNS") ?? 8) },
  );
});

Deno.test("a restore leaves ignored files, secrets, nested repositories and the stash alone", async () => {
  using box = await Sandbox.repo({ ".gitignore": "*.log\n", "a": "1\n" });
  await box.sh("echo 2 > a; git stash -q; echo kept > old.log; echo first > notes");
  await snapshot(box, "create", "t");
  await box.sh(
    `printf '*.tmp\\nnotes\\n' > .gitignore; echo x > new.tmp; echo second > notes; echo K=1 > .env
    git init -q nested; echo y > nested/y`,
  );
  const { undo } = await snapshot(box, "restore", "t");
  await box.sh(
    "test -f old.log -a -f new.tmp -a -f .env -a -f nested/y; git stash show -q || true",
  );
  assert.match(await box.sh("git stash list"), /^stash@\{0\}[^\n]*$/);
  assert.equal(box.read("notes"), "first\n");
  await snapshot(box, "restore", undo);
  assert.equal(box.read("notes"), "second\n", "an ignored file that was overwritten comes back");
});

Deno.test("snapshots need no identity or key, outlive the state folder, and are not branches", async () => {
  using box = await Sandbox.repo();
  await box.sh("rm ~/.gitconfig; git config commit.gpgsign true; echo 1 > new");
  await Promise.all([snapshot(box, "create", "-"), snapshot(box, "create", "-")]);
  await box.sh("rm -rf .dualring new; git gc -q --prune=now; git fsck --strict");
  await box.expect(1, "snapshot", "restore", "main");
  await snapshot(box, "restore", "-");
  assert.equal(box.read("new"), "1\n");
  assert.equal((await snapshot(box, "cleanup", "-")).removed.length, 3);
  assert.equal(await box.sh("git for-each-ref refs/dualring"), "");
});

Deno.test("scope-check takes names and globs literally, and sees both ends of a rename", async () => {
  using box = await Sandbox.repo({ "secret.txt": "a long enough text\n" });
  box.write({ "was-here.md": "untracked before the task\n" });
  await box.expect(0, "start", "t");
  box.write({ "café.py": "", "[id]/page.tsx": "", "src/z.ts": "" });
  const declared = ["--files-touched", "café.py,[id]/page.tsx,src/**/*.{ts,js},ok.txt"];
  await box.expect(0, "scope-check", "--task-base", "HEAD", ...declared);
  await box.sh("git mv secret.txt ok.txt");
  const { json } = await box.expect(1, "scope-check", "--task-base", "HEAD", ...declared, "--json");
  assert.deepEqual(json.violations, ["secret.txt"]);
  await box.expect(2, "scope-check", "--task-base", "HAED", ...declared);
});

Deno.test("a secrets file that was staged after the snapshot is not deleted", async () => {
  using box = await Sandbox.repo();
  await box.sh("echo KEY=1 > .env; dualring snapshot create t; git add -A");
  await box.expect(0, "snapshot", "restore", "t");
  assert.equal(box.read(".env"), "KEY=1\n");
});
