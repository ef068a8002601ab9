/** Other hook runners with the same two ruff commands on the same file, and what an agent is sent. */
import { join } from "pathe";
import { condaBin, virtualenv } from "../../src/testing/installs.ts";
import { rewriter, ruffOn } from "./hooks.ts";
import { type Bed, editOf, hook } from "./repositories.ts";
import { race, type Row, type Subject } from "./timing.ts";

export async function measurePeers(bed: Bed, rounds: number): Promise<Row[]> {
  const { box, file } = bed;
  const [lefthook, prek] = [await condaBin("lefthook=2.1.4"), await virtualenv("prek==0.6.2")];
  const commands = [["check"], ["format", "--check"]]
    .map((args) => ruffOn(bed, ...args).slice(0, -1).join(" "));
  await box.commit({
    "lefthook.json": JSON.stringify({
      edit: {
        parallel: true,
        jobs: commands.map((run) => ({ run: `${run} {files}`, files: "true" })),
      },
    }),
    ".pre-commit-config.yaml": JSON.stringify({
      repos: [{
        repo: "local",
        hooks: commands.map((entry, n) => ({
          id: `h${n}`,
          name: `h${n}`,
          entry,
          language: "system",
          priority: 0,
        })),
      }],
    }),
  });
  const ms = await race(box, {
    ours: { ...hook(box, "PostToolUse", editOf(box, file)), before: rewriter(bed) },
    lefthook: {
      argv: [join(lefthook, "lefthook"), "run", "edit", "--no-auto-install", "--file", file],
      prints: /All checks passed/,
    },
    prek: { argv: [join(prek, "bin/prek"), "run", "--files", file], prints: /Passed[^]*Passed/ },
  }, rounds);
  return [
    { what: "After an edit: dualring", value: ms.ours },
    { what: "After an edit: lefthook", value: ms.lefthook },
    { what: "After an edit: prek", value: ms.prek },
  ];
}

export async function measureWords(bed: Bed): Promise<Row[]> {
  const { box, file } = bed;
  const sent = async (what: string, { argv, stdin = "" }: Subject): Promise<Row> => {
    const { reason, hookSpecificOutput } = JSON.parse(
      (await box.call(argv, { stdin })).stdout || "{}",
    );
    const text: string = reason ?? hookSpecificOutput?.additionalContext ?? "";
    return { what: `Sent to the agent: ${what}`, value: text.length, unit: "bytes" };
  };
  const edited = hook(box, "PostToolUse", editOf(box, file));
  const rows = [await sent("the brief", hook(box, "SessionStart", { source: "startup" }))];
  rewriter(bed)(0);
  rows.push(await sent("a clean edit", edited));
  rewriter(bed, "print(missing)\n")(1);
  rows.push(await sent("a blocking edit", edited), await sent("a refused stop", hook(box, "Stop")));
  return rows;
}
