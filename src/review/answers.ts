import * as z from "zod";

export const REVIEWER_VERDICTS = [
  "pass",
  "visual-drift",
  "rewrite",
  "intent-drift",
  "blueprint-defect",
] as const;

const CHECKS = ["semantic", "intent", "test-quality", "visual", "security"] as const;

const text = z.string().default("");

/** A field that only describes a finding never costs a whole review. One that decides does. */
const reported = z.object({
  id: text.describe("The id of the listed finding that this repeats; empty for a new one."),
  severity: z.enum(["blocker", "warning"]),
  check: z.enum(CHECKS).default("semantic").catch("semantic"),
  file: text.catch("").describe("Relative to the project's root."),
  line: z.coerce.number().int().min(0).default(0).catch(0),
  detail: z.string().trim().min(1).describe("What is wrong, and the case that shows it."),
  suggestion: text.catch(""),
});

const criterion = z.object({
  status: z.enum(["satisfied", "partially-satisfied", "missing"]),
  evidence: text.describe("file:line, and what is or is not there."),
});

const ruling = z.object({
  ruling: z.enum(["upheld", "dismissed"])
    .describe("`upheld`: a real problem, still present. `dismissed`: fixed, or no problem."),
  why: text,
});

/** Entries come as a list, or keyed by their ids as {@linkcode primaryForm} asks. */
const asList = (given: unknown) =>
  given && typeof given === "object" && !Array.isArray(given)
    ? Object.entries(given).map(([id, entry]) => ({ ...entry, id }))
    : given ?? [];

const id = z.string();

export const primaryAnswerSchema = z.object({
  criteria: z.preprocess(asList, z.array(criterion.extend({ id }))).default([]),
  rulings: z.preprocess(asList, z.array(ruling.extend({ id }))).default([]),
  findings: z.array(reported),
  summary: text,
  verdict: z.enum(REVIEWER_VERDICTS),
}).describe("What the primary reviewer answers.");

/**
 * The answer with a required key for each id. Whatever fits it is whole, so the host has a skipped
 * one made good in the same conversation, at no cost of a second review.
 */
export function primaryForm(criteria: readonly string[], rulings: readonly string[]): z.ZodType {
  const keyed = (ids: readonly string[], entry: z.ZodType) =>
    z.object(Object.fromEntries(ids.map((id) => [id, entry])));
  return z.object({
    ...criteria.length > 0 && { criteria: keyed(criteria, criterion) },
    ...rulings.length > 0 && { rulings: keyed(rulings, ruling) },
    ...primaryAnswerSchema.omit({ criteria: true, rulings: true }).shape,
  });
}

export const challengeAnswerSchema = z.object({
  findings: z.array(reported),
  summary: text,
}).describe("What a different-family reviewer answers.");

export type Reported = z.output<typeof reported>;
export type PrimaryAnswer = z.output<typeof primaryAnswerSchema>;

/** A schema as the hosts take it: they refuse a `$schema` of a later draft. */
export function wireSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...wire } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  return wire;
}

export type Reading<T> = { answer: T } | { cause: string; detail: string };

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Checks a value against the schema, and names the kind of fault. */
export function readAnswer<T>(schema: z.ZodType<T>, value: unknown): Reading<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { answer: parsed.data };
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  const inFindings = path.length === 1
    ? "missing-findings"
    : path.at(-1) === "severity"
    ? "bad-severity"
    : "finding-malformed";
  const elsewhere = path.length === 0 ? "not-object" : "answer-malformed";
  return {
    cause: path[0] === "findings" ? inFindings : elsewhere,
    detail: `${path.join(".") || "the answer"}: ${message}`,
  };
}

/** The outermost brace pairs that open like a JSON object, in one pass. */
function objectsIn(message: string): string[] {
  const found: string[] = [];
  const opening = /\{\s*"/g;
  for (let start; (start = opening.exec(message)?.index) !== undefined;) {
    let [at, depth, quoted] = [start, 0, false];
    do {
      const char = message[at++];
      if (quoted && char === "\\") at++;
      else if (char === '"') quoted = !quoted;
      else if (!quoted) depth += char === "{" ? 1 : char === "}" ? -1 : 0;
    } while (depth > 0 && at < message.length);
    found.push(message.slice(start, at));
    opening.lastIndex = at;
  }
  return found;
}

/** Text without what a diff, a comment or pretty-printing adds around JSON. */
const skeleton = (source: string) => source.replace(/[^\p{L}\p{N}]+/gu, "");

/**
 * The answer in a reviewer's last message. Amid prose it must be the only one, and not something
 * that the prompt holds: a reviewer that quotes a fake verdict from the diff has not given it.
 */
export function findAnswer<T>(schema: z.ZodType<T>, message: string, prompt: string): Reading<T> {
  const whole = parseJson(message.trim().replace(/^```\w*\s|```$/g, ""));
  if (whole !== undefined) return readAnswer(schema, whole);
  const objects = objectsIn(message);
  const [given, quoted] = [objects.slice(-20), skeleton(prompt)];
  const own = given.filter((source) => !quoted.includes(skeleton(source)));
  const readings = own.map(parseJson).filter(Boolean).map((value) => readAnswer(schema, value));
  const answers = readings.filter((reading) => "answer" in reading);
  if (objects.length > given.length || new Set(answers.map((a) => JSON.stringify(a))).size > 1) {
    return { cause: "malformed-json", detail: "the reply holds more than one answer" };
  }
  const said = message.trim() ? `"${message.trim().slice(0, 200)}"` : "nothing";
  return answers[0] ?? readings.at(-1) ?? {
    cause: own.length > 0 ? "malformed-json" : "no-structured-output",
    detail: `the reply holds no answer in JSON; it says ${said}`,
  };
}
