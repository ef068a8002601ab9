import { group, type Table } from "../command.ts";

export const anchorCommands: Table = {
  blueprint: group({
    summary: "Write, freeze and revise blueprints and other frozen files",
    example: "dualring blueprint new add-login",
    verbs: {
      new: () => import("./new.ts"),
      lint: () => import("./lint.ts"),
      freeze: () => import("./freeze.ts"),
      map: () => import("./map.ts"),
      restore: () => import("./restore.ts"),
      revise: () => import("./revise.ts"),
    },
  }),
};
