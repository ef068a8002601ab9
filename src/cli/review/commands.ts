import type { Table } from "../command.ts";

export const reviewCommands: Table = {
  "review": () => import("./review.ts"),
  "hetero-review": () => import("./hetero-review.ts"),
  "doc-review": () => import("./doc-review.ts"),
  "progress": () => import("./progress.ts"),
};
