import { oneLine, plural } from "../system/text.ts";
import { topFaults } from "./faults.ts";
import type { Task } from "./task.ts";

/** The inner ring's history in one line: all that a reviewer or an orchestrator needs of it. */
export function summaryOf(task: Task): string {
  const faults = topFaults(task).map(({ fingerprint, count, open }) =>
    `${oneLine(fingerprint, 160)} (x${count}, ${open ? "open" : "fixed"})`
  );
  const cap = task.limits.iterations ? ` of ${task.limits.iterations}` : "";
  return [
    `${task.status} after ${plural(task.inner, "iteration")}${cap}`,
    task.outer > 0 && `${plural(task.outer, "review")}, last ${task.verdict?.verdict ?? "dropped"}`,
    task.lastSnapshot && `snapshot ${task.lastSnapshot}`,
    faults.length > 0 ? `most repeated faults: ${faults.join(", ")}` : "no gate failed",
  ].filter(Boolean).join("; ") + ".";
}
