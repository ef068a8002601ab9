import type { Table } from "../command.ts";

export const setupCommands: Table = {
  arm: () => import("./arm.ts"),
  doctor: () => import("./doctor.ts"),
};
