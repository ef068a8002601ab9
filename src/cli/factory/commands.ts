import { group, type Table } from "../command.ts";

export const factoryCommands: Table = {
  job: group({
    summary: "run, watch and end supervised jobs",
    example: "dualring job run --name tests -- npm test",
    verbs: {
      run: () => import("./job-run.ts"),
      list: () => import("./job-list.ts"),
      kill: () => import("./job-kill.ts"),
      watchdog: () => import("./job-watchdog.ts"),
      supervise: () => import("./job-supervise.ts"),
    },
  }),
  factory: group({
    summary: "build many issues side by side, against frozen checks",
    example: "dualring factory grade docs/checks/login/session-store.md",
    verbs: {
      freeze: () => import("./freeze.ts"),
      grade: () => import("./grade.ts"),
      preflight: () => import("./preflight.ts"),
      ffcheck: () => import("./ffcheck.ts"),
      postflight: () => import("./postflight.ts"),
      sweep: () => import("./sweep.ts"),
    },
  }),
};
