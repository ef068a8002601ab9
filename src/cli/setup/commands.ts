import type { Table } from "../command.ts";

export const setupCommands: Table = {};
