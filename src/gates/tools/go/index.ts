import type { TestRunner } from "../../tests/run.ts";
import type { Language } from "../../tool.ts";
import { GO_FILES, goCommand, goEnv, goLinks } from "./module.ts";
import { goBuild, gofmt, golangciLint, goVet, govulncheck } from "./tools.ts";

const goTest: TestRunner = {
  ...goCommand,
  name: "go-test",
  run: async (call) => (await import("./testing.ts")).runGoTests(call),
};

const go: Language = {
  name: "Go",
  sources: GO_FILES,
  markers: ["go.mod"],
  inputs: /(^|\/)go\.(sum|work|work\.sum)$/,
  tests: /_test\.go$/,
  harness: /(^|\/)testdata\//,
  env: goEnv,
  links: goLinks,
  tools: [gofmt, goBuild, goVet, golangciLint, govulncheck],
  runners: [goTest],
};

export default go;
