/** Every other command, once, on a small and a large input. */
import { QUEUE_FILE, queueText } from "../../src/testing/blueprints.ts";
import { ScriptedRun } from "../../src/testing/factory.ts";
import { StandIn } from "../../src/testing/reviewer.ts";
import { type Bed, dualring, pythonModule } from "./repositories.ts";
import { type Row, timeOnce } from "./timing.ts";

/** A run whose first builder is blocked, and whose other issues all wait for that one. */
async function factoryStatus(count: number): Promise<Row> {
  const issues = Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`i${n}`, n > 0 ? "i0" : "none"]),
  );
  using run = await ScriptedRun.start({
    issues,
    scripts: { i0: "report 'STATUS: BLOCKED (why?)'" },
  });
  await run.box.dualring("factory", "advance");
  const status = { argv: dualring("factory", "status"), prints: new RegExp(`Build i${count - 1}`) };
  return { what: "`factory status`, 2 or 200 issues", value: await timeOnce(run.box, status) };
}

export async function measureCommands({ box }: Bed, items: number): Promise<Row[]> {
  const rows: Row[] = [];
  const time = async (what: string, ...args: string[]) =>
    rows.push({ what, value: await timeOnce(box, { argv: dualring(...args) }) });
  const changed = Array.from({ length: items / 10 }, (_, n) => [`new/n${n}.py`, pythonModule(n)]);
  box.write(Object.fromEntries(changed));
  new StandIn(box);
  await time("`check`, ruff on 1 or 100 new files", "check");
  await time("`review` of those, reviewer scripted", "review");
  await time("`report --html`", "report", "--html");
  await time("`done`", "done");
  await time("`arm`", "arm", "--host", "claude");
  await time("`doctor`", "doctor");
  const queue = Array.from({ length: items }, (_, n) => (
    {
      item_id: `i${n}`,
      seq: n,
      title: "An item",
      depends_on: n > 0 ? [`i${n >> 1}`] : [],
      files: [`f${n}/**`],
    }
  ));
  await box.commit({ [QUEUE_FILE]: queueText(queue) });
  await time("`plan init`, 10 or 1,000 items", "plan", "init", "--queue-ref", QUEUE_FILE);
  await time("`plan next`", "plan", "next");
  await time("`start`", "start", "next");
  return [...rows, await factoryStatus(items / 5)];
}
