import Table from "cli-table3";
import { oneLine } from "../system/text.ts";

const EDGES = ["top", "bottom", "left", "right", "mid"];
const CORNERS = ["top", "bottom"].flatMap((edge) =>
  ["mid", "left", "right"].map((at) => `${edge}-${at}`)
);
const NO_LINES = Object.fromEntries(
  [...EDGES, ...CORNERS, "left-mid", "mid-mid", "right-mid"].map((name) => [name, ""]),
);

/** Rows as aligned columns, with no lines and no colour. */
export function plainTable(rows: readonly (readonly string[])[]): string {
  const table = new Table({
    chars: { ...NO_LINES, middle: "  " },
    style: { "head": [], "border": [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) table.push(row.map((cell) => oneLine(cell)));
  return table.toString().replace(/ +$/gm, "");
}
