import type { Table } from "../command.ts";

export const reportCommands: Table = {
  report: () => import("./report.ts"),
  completions: () => import("./completions.ts"),
};
