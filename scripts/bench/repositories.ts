import { join } from "pathe";
import { readText, writeAtomic } from "../../src/system/files.ts";
import { equipPython } from "../../src/testing/gate-tools.ts";
import { DUALRING, Sandbox } from "../../src/testing/sandbox.ts";
import type { Subject } from "./timing.ts";

const FILES_A_FOLDER = 50;

/** A Python repository with one open task, and a file in it to edit. */
export interface Bed {
  box: Sandbox;
  file: string;
}

export const pythonModule = (n: number): string => `def value_${n}():\n    return ${n}\n`;

export const dualring = (...args: string[]): string[] => [DUALRING, ...args];

/** E: what any Deno program takes. */
export function emptyScript(box: Sandbox): Subject {
  writeAtomic(join(box.folder, "empty.js"), "");
  return { argv: [Deno.execPath(), "run", "--no-config", join(box.folder, "empty.js")] };
}

/** A hook of Claude Code that must answer with `prints`, by default with nothing. */
export const hook = (box: Sandbox, event: string, fields: object = {}, prints = /^$/): Subject => ({
  argv: dualring("hook", "claude"),
  stdin: JSON.stringify({ session_id: "s", cwd: box.root, hook_event_name: event, ...fields }),
  prints,
});

export const editOf = (box: Sandbox, file: string) => ({
  tool_name: "Edit",
  tool_input: { file_path: box.path(file), old_string: "a", new_string: "b" },
});

/** Adds events to the journal until it has about that many. */
async function lengthenJournal(box: Sandbox, events: number): Promise<void> {
  const file = box.path(".dualring/journal.jsonl");
  const missing = Math.max(0, events - (readText(file) ?? "").split("\n").length);
  const tick = `${JSON.stringify({ at: new Date().toISOString(), type: "tick", iteration: 0 })}\n`;
  Deno.writeTextFileSync(file, tick.repeat(missing), { append: true });
  await box.expect(0, "status");
}

async function armed(box: Sandbox, file: string, events: number): Promise<Bed> {
  await equipPython(box);
  const tools = {
    "ruff": true,
    "pytest": false,
    "unittest": false,
    "mypy": false,
    "pyright": false,
  };
  await box.commit({ "dualring.jsonc": JSON.stringify({ gates: { tools } }) });
  // git rereads files that are as new as its index, which no repository at rest makes it do.
  await box.sh("sleep 1; git update-index --really-refresh; touch .git/index");
  await box.expect(0, "start", "bench", "--goal", "Measure", "--step-cap", "0", "--thrash-n", "0");
  await lengthenJournal(box, events);
  return { box, file };
}

export async function syntheticBed(files: number, events: number): Promise<Bed> {
  const name = (n: number) => `src/p${Math.floor(n / FILES_A_FOLDER)}/m${n}.py`;
  const sources = Array.from({ length: files }, (_, n) => [name(n), pythonModule(n)]);
  const project = { "pyproject.toml": "[tool.ruff]\n[tool.ruff.format]\n" };
  const box = new Sandbox();
  box.write({ ...project, ...Object.fromEntries(sources) });
  await box.sh(
    "git init -q; git config gc.auto 0; git add -A; git commit -qm base; git repack -qad",
  );
  return await armed(box, name(0), events);
}

/** A clone of any repository with Python in it. The file to edit is its median one by size. */
export async function clonedBed(source: string): Promise<Bed> {
  const box = new Sandbox();
  await box.sh('git -c safe.directory="*" clone -q "$FROM" .', { env: { FROM: source } });
  const bySize = await box.sh(
    "git ls-tree -rl HEAD | grep '\\.py$' | awk '$4 > 0' | sort -nk4 | cut -f2",
  );
  const files = bySize.split("\n");
  return await armed(box, files[files.length >> 1] ?? "", 10);
}
