import { group, type Table } from "../command.ts";

export const factoryCommands: Table = {
  job: group({
    summary: "Run, watch and end supervised jobs",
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
    summary: "Build many issues side by side, against frozen checks",
    example: 'dualring factory start login --goal "Add password login"',
    verbs: {
      start: () => import("./start.ts"),
      advance: () => import("./advance.ts"),
      status: () => import("./status.ts"),
      rule: () => import("./rule.ts"),
      ask: () => import("./ask.ts"),
      answer: async () => ({ default: (await import("./decide.ts")).answer }),
      veto: async () => ({ default: (await import("./decide.ts")).veto }),
      stop: () => import("./stop.ts"),
      resume: () => import("./resume.ts"),
      ground: () => import("./ground.ts"),
      issues: () => import("./issues.ts"),
      freeze: () => import("./freeze.ts"),
      grade: () => import("./grade.ts"),
      preflight: () => import("./preflight.ts"),
      ffcheck: () => import("./ffcheck.ts"),
      postflight: () => import("./postflight.ts"),
      sweep: () => import("./sweep.ts"),
      workflow: () => import("./workflow.ts"),
      matrix: () => import("./matrix.ts"),
      work: () => import("./work.ts"),
    },
  }),
};
