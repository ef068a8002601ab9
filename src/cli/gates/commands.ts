import type { Table } from "../command.ts";

export const gateCommands: Table = {};
