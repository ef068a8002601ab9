import type { Table } from "../command.ts";

export const taskCommands: Table = {
  start: () => import("./start.ts"),
  check: () => import("./check.ts"),
  done: () => import("./done.ts"),
  status: () => import("./status.ts"),
  pause: () => import("./pause.ts"),
  contest: () => import("./excuse.ts").then(({ contest }) => ({ default: contest })),
  waive: () => import("./excuse.ts").then(({ waive }) => ({ default: waive })),
  resume: () => import("./resume.ts"),
  abandon: () => import("./abandon.ts"),
};

export const lowerCommands: Table = {
  "snapshot": () => import("./snapshot.ts"),
  "scope-check": () => import("./scope-check.ts"),
  "loop-state": () => import("./loop-state.ts"),
  "hook": () => import("./hook.ts"),
};
