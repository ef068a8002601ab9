import type { Table } from "../command.ts";

export const anchorCommands: Table = {};
