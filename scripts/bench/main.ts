/**
 * Times the built command. Arguments: the parts to run (all by default), and paths of repositories
 * with Python in them, on which the hooks are timed too.
 */
import { printText } from "../../src/cli/print.ts";
import { measureChecks } from "./checks.ts";
import { measureCommands } from "./commands.ts";
import { GRADING_TARGETS, measureGrading } from "./grade.ts";
import { measureHooks } from "./hooks.ts";
import { measureLimits } from "./limits.ts";
import { measurePeers, measureWords } from "./peers.ts";
import { type Bed, clonedBed, syntheticBed } from "./repositories.ts";
import type { Row } from "./timing.ts";

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 21);

const figure = (value: number) => value.toFixed(value < 100 && value % 1 !== 0 ? 1 : 0);

const cell = (row: Row | undefined) =>
  !row ? "" : figure(row.value) + (row.goal ? ` (${(row.value / row.goal).toFixed(2)})` : "");

/** A Markdown table with a column for each setting. In brackets: the share of the goal used. */
function printTable(columns: Record<string, Row[]>): void {
  const [names, lists] = [Object.keys(columns), Object.values(columns)];
  const line = (cells: string[]) => printText(`| ${cells.join(" | ")} |`);
  line(["Median (share of its goal)", "Unit", ...names]);
  line(["---", "---", ...names.map(() => "--:")]);
  for (const [at, { what, unit = "ms" }] of lists[0]?.entries() ?? []) {
    line([what, unit, ...lists.map((rows) => cell(rows[at]))]);
  }
  printText("");
}

async function on(making: Promise<Bed>, measure: (bed: Bed) => Promise<Row[]>): Promise<Row[]> {
  const bed = await making;
  using _removed = bed.box;
  return await measure(bed);
}

async function grading(): Promise<Row[]> {
  const cost = await measureGrading();
  const row = (what: string, unit: string, name: keyof typeof cost, scale = 1): Row => (
    { what, unit, value: cost[name] * scale, goal: GRADING_TARGETS[name] * scale }
  );
  return [
    row("`factory grade`, for each item", "ms", "overheadMsPerItem"),
    row("`factory grade`, 2 million lines", "ms", "matchSeconds", 1000),
    row("Its memory", "MB", "matchMegabytes"),
  ];
}

const hooks = (bed: Bed) => measureHooks(bed, ROUNDS);
const clones = Deno.args.filter((word) => word.includes("/"));

const PARTS: Record<string, () => Promise<Record<string, Row[]>>> = {
  small: async () => ({ "100 files": await on(syntheticBed(100, 10), hooks) }),
  sizes: async () => ({
    "100 files": await on(syntheticBed(100, 10), hooks),
    "100,000 events": await on(syntheticBed(100, 100_000), hooks),
    "5,000 files": await on(syntheticBed(5000, 10), hooks),
    "50,000 files": await on(syntheticBed(50_000, 10), hooks),
  }),
  peers: async () => ({
    "Measured": [
      ...await on(syntheticBed(100, 10), (bed) => measurePeers(bed, ROUNDS)),
      ...await on(syntheticBed(100, 10), measureWords),
    ],
  }),
  checks: async () => ({ "Measured": await measureChecks(Math.ceil(ROUNDS / 4)) }),
  grading: async () => ({ "Measured": await grading() }),
  limits: async () => ({ "Measured": await measureLimits() }),
  commands: async () => ({
    "Small": await on(syntheticBed(100, 10), (bed) => measureCommands(bed, 10)),
    "Large": await on(syntheticBed(50_000, 100_000), (bed) => measureCommands(bed, 1000)),
  }),
};

for (
  const name of Deno.args.length > 0
    ? Deno.args
    : ["sizes", "peers", "checks", "grading", "commands", "limits"]
) {
  const part = clones.includes(name)
    ? async () => ({ [name]: await on(clonedBed(name), hooks) })
    : PARTS[name];
  if (!part) throw new Error(`${name} is no path, and none of ${Object.keys(PARTS).join(", ")}`);
  printTable(await part());
}
