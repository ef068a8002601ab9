import type { Issue } from "../tool.ts";
import { jsonReport } from "./json.ts";

interface Rule {
  id: string;
  defaultConfiguration?: { level?: string };
}

interface Result {
  ruleId?: string;
  ruleIndex?: number;
  kind?: string;
  level?: string;
  message: { text?: string; markdown?: string; id?: string };
  suppressions?: { status?: string }[];
  locations?: {
    physicalLocation?: {
      artifactLocation?: { uri?: string; uriBaseId?: string; index?: number };
      region?: { startLine?: number; startColumn?: number };
    };
  }[];
}

interface Run {
  tool?: { driver?: { name?: string; rules?: Rule[] } };
  invocations?: { executionSuccessful?: boolean }[];
  originalUriBaseIds?: Record<string, { uri?: string }>;
  artifacts?: { location?: { uri?: string } }[];
  results?: Result[];
}

function pathOf(uri: string, base = ""): string {
  if (uri.startsWith("file:") || base.startsWith("file:")) {
    return new URL(uri, base.startsWith("file:") ? base : undefined).href;
  }
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri; // Many tools write a plain path.
  }
}

function issuesOf(run: Run): Issue[] {
  const results = run.results ?? [];
  if (results.length === 0 && run.invocations?.some((one) => one.executionSuccessful === false)) {
    throw new Error("the report says that the tool did not finish");
  }
  const rules = run.tool?.driver?.rules ?? [];
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  return results.filter((result) =>
    (result.kind ?? "fail") === "fail" &&
    !result.suppressions?.some(({ status = "accepted" }) => status === "accepted")
  ).map((result) => {
    const rule = rules[result.ruleIndex ?? -1] ?? byId.get(result.ruleId ?? "");
    const { artifactLocation: at, region } = result.locations?.[0]?.physicalLocation ?? {};
    const uri = at?.uri ?? run.artifacts?.[at?.index ?? -1]?.location?.uri;
    return {
      file: uri ? pathOf(uri, run.originalUriBaseIds?.[at?.uriBaseId ?? ""]?.uri) : "",
      line: region?.startLine,
      column: region?.startColumn,
      rule: result.ruleId ?? rule?.id ?? run.tool?.driver?.name ?? "sarif",
      message: result.message.text ?? result.message.markdown ?? result.message.id ?? "",
      warning: (result.level ?? rule?.defaultConfiguration?.level ?? "warning") !== "error",
    };
  });
}

/** The results of a SARIF log. Any level below `error` is a warning. Throws if it is no log. */
export const sarifIssues = (text: string): Issue[] =>
  jsonReport<{ runs: Run[] }>(text).runs.flatMap(issuesOf);
