import type { Table } from "../command.ts";

export const planCommands: Table = {};
