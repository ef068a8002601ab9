import type { Table } from "../command.ts";

export const taskCommands: Table = {};
export const lowerCommands: Table = {};
