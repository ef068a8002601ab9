import type { Language, Tool } from "../../tool.ts";
import { hostedBins } from "../hosted.ts";
import { pipInstall } from "../python/environment.ts";
import { gitleaks } from "./gitleaks.ts";

const audit = {
  kind: "security",
  scope: "repository",
  network: true,
  narrow: true,
  adopted: () => undefined,
} as const;

const pipAudit: Tool = {
  ...audit,
  name: "pip-audit",
  files:
    /(^|\/)(pyproject\.toml|(uv|poetry|pdm|Pipfile)\.lock|pylock\.toml|([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt)$/,
  program: "pip-audit",
  install: pipInstall("pip-audit"),
  examine: async (call) => (await import("./audits.ts")).auditPip(call),
};

const npmAudit: Tool = {
  ...audit,
  name: "npm-audit",
  files: /(^|\/)(package|package-lock|npm-shrinkwrap)\.json$/,
  program: "npm",
  install: "install Node.js from https://nodejs.org",
  examine: async (call) => (await import("./audits.ts")).auditNpm(call),
};

const security: Language = {
  name: "Supply chain",
  sources: /^/,
  markers: [],
  bins: hostedBins,
  tools: [gitleaks, pipAudit, npmAudit],
};

export default security;
