import assert from "node:assert/strict";
import { condaBin } from "../../testing/installs.ts";
import { Sandbox } from "../../testing/sandbox.ts";

/** What is typed before a Tab, and the line after it. */
const CASES = {
  "hetero-r": "hetero-review",
  "plan cla": "plan claim",
  "plan claim I1 --wor": "plan claim I1 --worktree",
  "check --format sa": "check --format sarif",
  "check --format=ju": "check --format=junit",
  "start plan --blueprint uni": "start plan --blueprint unique.md",
  "blueprint lint uni": "blueprint lint unique.md",
  "doc-review dispose a b rej": "doc-review dispose a b rejected",
  "completions fi": "completions fish",
  "done uni": "done uni",
  "status --blue": "status --blue",
};

/** Types each line and a Tab into an interactive shell, in which `dualring` only notes its words. */
const TYPIST = `
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2; dualring() { echo \\"\\$*\\" >> typed; }; echo READY\\$((1 + 1))"
zpty -r shell seen '*READY2*'
shift 2
for line; do
  zpty -w shell "dualring $line"$'\\t'
  zpty -w shell 'echo NEXT$((1 + 1))'
  zpty -r shell seen '*NEXT2*'
done
zpty -d shell
`;

async function withShells() {
  const bin = await condaBin("zsh=5.9", "fish=4.6.0");
  const box = new Sandbox();
  Object.assign(box.env, { PATH: `${box.env.PATH}:${bin}`, TERM: "vt100" });
  box.write({ "unique.md": "" });
  return { box, bin };
}

for (
  const [name, shell, setUp] of [
    ["bash", "bash --norc -i", "source <(dualring completions bash)"],
    [
      "zsh, sourced",
      "zsh -f -i",
      "autoload compinit; compinit -uD; source <(dualring completions zsh)",
    ],
    [
      "zsh, from fpath",
      "zsh -f -i",
      "dualring completions zsh > ~/_dualring; fpath+=(~); autoload compinit; compinit -uD",
    ],
  ]
) {
  Deno.test(`a Tab completes commands, flags, choices and files in ${name}`, async () => {
    const { box, bin } = await withShells();
    using _ = box;
    const typist = [`${bin}/zsh`, "-fc", TYPIST, "typist", shell, setUp, ...Object.keys(CASES)];
    const { code, output } = await box.call(["timeout", "120", ...typist]);
    assert.equal(code, 0, output);
    assert.deepEqual(box.read("typed").trimEnd().split("\n"), Object.values(CASES));
  });
}

Deno.test("fish offers the same", async () => {
  const { box, bin } = await withShells();
  using _ = box;
  const script = `dualring completions fish | source
    for line in $argv; echo (complete -C "dualring $line")[1]; end`;
  const called = await box.call([`${bin}/fish`, "-N", "-c", script, ...Object.keys(CASES)]);
  const completed = Object.keys(CASES).map((line, at) => {
    const offered = called.stdout.split("\n")[at].split("\t")[0];
    return offered ? line.replace(/\S+$/, offered) : line;
  });
  assert.deepEqual([completed, called.stderr], [Object.values(CASES), ""]);
});
