import { XMLBuilder } from "fast-xml-parser";
import { describeFinding } from "../../findings/describe.ts";
import { findingsOf, isBlocker } from "../../findings/finding.ts";
import type { Finding, GateResult, Report } from "../../findings/schema.ts";
import { CONFIG_FILE } from "../../git/repo.ts";
import { VERSION } from "../../system/self.ts";
import { printable } from "../../system/text.ts";
import { rulingOf, summaryOf } from "./render.ts";

const messageOf = (finding: Finding) =>
  [finding.detail, finding.suggestion && `Fix: ${finding.suggestion}`, rulingOf(finding)]
    .filter(Boolean).join("\n") || finding.rule;

function sarifResult(gate: string, finding: Finding, rules: string[]) {
  // Code scanning rejects a result that has no place.
  const uri = (finding.file || CONFIG_FILE).split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: finding.rule,
    ruleIndex: rules.indexOf(finding.rule),
    level: isBlocker(finding) ? "error" : "warning",
    // In SARIF a single brace starts a placeholder and a bracket a link.
    message: { text: messageOf(finding).replace(/\]\(/g, "\\](").replace(/\{(\d+)\}/g, "{{$1}}") },
    locations: [{
      physicalLocation: {
        artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
        region: { startLine: Math.max(1, finding.line) },
      },
    }],
    partialFingerprints: { "dualring/v1": finding.id },
    ...finding.waived !== undefined &&
      { suppressions: [{ kind: "external", justification: finding.waived }] },
    properties: { gate, question: finding.question },
  };
}

function sarif({ gates, base, tree }: Report): string {
  const rules = [...new Set(findingsOf(gates).map(({ rule }) => rule))];
  const run = {
    tool: { driver: { name: "dualring", version: VERSION, rules: rules.map((id) => ({ id })) } },
    invocations: [{
      executionSuccessful: gates.every(({ outcome }) => outcome !== "could-not-run"),
      toolExecutionNotifications: gates.flatMap(({ gate, outcome, coverage }) =>
        coverage.map((note) => ({
          level: outcome === "could-not-run" ? "error" : "note",
          message: { text: `${gate}: ${note}` },
        }))
      ),
    }],
    results: gates.flatMap(({ gate, findings }) =>
      findings.map((f) => sarifResult(gate, f, rules))
    ),
    properties: { base, tree },
  };
  const $schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  return JSON.stringify({ $schema, version: "2.1.0", runs: [run] }, null, 2);
}

/** A workflow command. Nothing in the texts can end it or start another. */
function annotation(level: string, properties: Record<string, string | number>, text: string) {
  const escape = (value: unknown, special: RegExp) =>
    printable(String(value)).replace(special, encodeURIComponent);
  const list = Object.entries(properties).filter(([, value]) => value)
    .map(([key, value]) => `${key}=${escape(value, /[%\r\n:,]/g)}`);
  return `::${level} ${list.join()}::${escape(text, /[%\r\n]/g)}`;
}

const github = (report: Report): string =>
  [
    ...report.gates.flatMap(({ gate, outcome, findings, coverage }) => [
      ...findings.map((finding) =>
        annotation(
          isBlocker(finding) ? "error" : "warning",
          { file: finding.file, line: finding.line, title: `${gate} ${finding.rule}` },
          `${messageOf(finding)} [${finding.id}]`,
        )
      ),
      ...coverage.map((note) =>
        annotation(outcome === "could-not-run" ? "error" : "notice", { title: gate }, note)
      ),
    ]),
    summaryOf(report),
  ].join("\n");

const xmlText = (text: string) => printable(text).toWellFormed().replace(/[\ufffe\uffff]/g, "");

function junitSuite({ gate, outcome, findings, coverage }: GateResult) {
  const name = xmlText(gate);
  const failures = findings.filter(isBlocker).map((finding) => ({
    $name: xmlText(`${finding.rule} [${finding.id}]`),
    $classname: name,
    ...finding.file && { $file: xmlText(finding.file), $line: finding.line },
    failure: { $message: describeFinding(finding), "#text": xmlText(messageOf(finding)) },
  }));
  const error = outcome === "could-not-run" && { error: { $message: xmlText(coverage.join(" ")) } };
  const cases = failures.length > 0 ? failures : [{ $name: name, $classname: name, ...error }];
  const notes = findings.filter((finding) => !isBlocker(finding))
    .map((finding) => `${describeFinding(finding)} ${rulingOf(finding)}`.trim());
  return {
    $name: name,
    $tests: cases.length,
    $failures: failures.length,
    $errors: error ? 1 : 0,
    testcase: cases,
    "system-out": xmlText([...notes, ...coverage].join("\n")),
  };
}

function junit({ gates }: Report): string {
  const suites = gates.map(junitSuite);
  const total = (key: "$tests" | "$failures" | "$errors") =>
    suites.reduce((sum, suite) => sum + suite[key], 0);
  return new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: "$",
    suppressBooleanAttributes: false,
    format: true,
  }).build({
    "?xml": { $version: "1.0", $encoding: "UTF-8" },
    testsuites: {
      $name: "dualring",
      $tests: total("$tests"),
      $failures: total("$failures"),
      $errors: total("$errors"),
      testsuite: suites,
    },
  });
}

/** The formats that other programs read. */
export const EXPORTS = { sarif, github, junit };
