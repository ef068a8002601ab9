import { group, type Table } from "../command.ts";

const from = <Name extends string, Module extends Record<Name, unknown>>(
  module: () => Promise<Module>,
  name: Name,
) =>
async () => ({ default: (await module())[name] });

const authoring = () => import("./authoring.ts");
const loading = () => import("./loading.ts");
const closing = () => import("./closing.ts");
const reading = () => import("./reading.ts");
const sources = () => import("./sources.ts");

export const planCommands: Table = {
  plan: group({
    summary: "Work through a frozen queue of tasks, in the order of their dependencies",
    example: "dualring plan next",
    verbs: {
      "new": from(authoring, "create"),
      "lint": from(authoring, "lint"),
      "freeze": from(authoring, "freeze"),
      "init": from(loading, "init"),
      "sync": from(loading, "sync"),
      "next": () => import("./next.ts"),
      "next-item": () => import("./next.ts"),
      "resolve-odp": () => import("./resolve.ts"),
      "claim": () => import("./claim.ts"),
      "complete": () => import("./complete.ts"),
      "merge": () => import("./merge.ts"),
      "block": from(closing, "block"),
      "skip": from(closing, "skip"),
      "resume": () => import("./resume.ts"),
      "check-breaker": from(reading, "checkBreaker"),
      "aggregate": from(reading, "aggregate"),
      "summary": from(reading, "summary"),
      "get": from(reading, "get"),
      "upstream-provenance": from(sources, "provenance"),
      "research-content": from(sources, "research"),
    },
  }),
};
