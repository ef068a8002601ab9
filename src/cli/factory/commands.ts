import type { Table } from "../command.ts";

export const factoryCommands: Table = {};
