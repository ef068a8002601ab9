import { XMLParser, XMLValidator } from "fast-xml-parser";
import type { TestOutcome } from "../tests/run.ts";

export interface JunitCase {
  name: string;
  classname: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  /** Empty if the report does not say. */
  file: string;
  line: number | undefined;
  outcome: TestOutcome;
  message: string;
  /** It failed first, and passed when the runner tried again. */
  retried: boolean;
}

type Element = { [child: string]: Element[] | undefined } & {
  "@"?: Record<string, string | undefined>;
  "#text"?: string;
};

const parser = new XMLParser({
  ignoreAttributes: false,
  attributesGroupName: "@",
  attributeNamePrefix: "",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
});

function caseOf(test: Element, suites: string[], suiteFile: string): JunitCase {
  const { name = "", classname = "", file = suiteFile, line } = test["@"] ?? {};
  const failure = test.failure?.[0] ?? test.error?.[0];
  const skipped = test.skipped?.[0];
  const [headline = "", body = ""] = [(failure ?? skipped)?.["@"]?.message, failure?.["#text"]];
  const expected = /xfail|todo/.test(skipped?.["@"]?.type ?? "");
  return {
    name,
    classname,
    suites,
    file,
    line: Number(line) || undefined,
    outcome: expected ? "expected-failure" : failure ? "failed" : skipped ? "skipped" : "passed",
    message: body.includes(headline) ? body : `${headline}\n${body}`.trim(),
    retried: Boolean(test.flakyFailure ?? test.flakyError),
  };
}

function casesIn(suite: Element, around: string[], outerFile: string): JunitCase[] {
  const file = suite["@"]?.file ?? outerFile;
  return [
    ...(suite.testcase ?? []).map((test) => caseOf(test, around, file)),
    ...(suite.testsuite ?? []).flatMap((inner) =>
      casesIn(inner, [...around, inner["@"]?.name ?? ""], file)
    ),
  ];
}

/** The test cases of a JUnit XML report. Throws if it is cut short or is no such report. */
export function junitCases(text: string): JunitCase[] {
  const xml = text.slice(Math.max(0, text.search(/<(\?xml|testsuite)/)));
  const document: Element = XMLValidator.validate(xml) === true ? parser.parse(xml) : {};
  if (!document.testsuites && !document.testsuite) throw new Error("not a whole JUnit report");
  return (document.testsuites ?? [document]).flatMap((top) => casesIn(top, [], ""));
}
