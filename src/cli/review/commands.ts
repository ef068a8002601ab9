import type { Table } from "../command.ts";

export const reviewCommands: Table = {};
