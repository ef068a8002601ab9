import type { Table } from "../command.ts";

export const gateCommands: Table = {
  gate: () => import("./gate.ts"),
  stratify: () => import("./stratify.ts"),
};
