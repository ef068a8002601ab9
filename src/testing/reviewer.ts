import { join } from "pathe";
import { listDirectory, readText, remove, writeAtomic } from "../system/files.ts";
import { shellWord } from "../system/text.ts";
import type { Body, Script } from "./models/script.ts";
import type { Sandbox } from "./sandbox.ts";

/** The first line of each kind of prompt, for `byPrompt`. */
export const PRIMARY = "# dualring review";
export const CHALLENGER = "# dualring challenge";

/**
 * A reviewer's answer. What it leaves out is that of a thorough pass: no findings, every criterion
 * that the prompt lists satisfied, and everything that it asks a ruling on dismissed.
 */
export type Answer = Record<string, unknown>;

export const blocker = (detail: string, file = "a.txt", line = 1) => (
  { severity: "blocker", check: "semantic", file, line, detail, suggestion: "" }
);

const ENTRIES = {
  Criteria: (id: string) => ({ id, status: "satisfied", evidence: "scripted" }),
  Rulings: (id: string) => ({ id, ruling: "dismissed", why: "scripted" }),
};

const completed = (answer: Answer, list: (label: keyof typeof ENTRIES) => unknown) => ({
  verdict: "pass",
  summary: "A scripted review.",
  findings: [],
  criteria: list("Criteria"),
  rulings: list("Rulings"),
  ...answer,
});

/** The ids that a prompt asks about. */
export const idsIn = (prompt: string, label: keyof typeof ENTRIES): string[] =>
  Array.from(prompt.matchAll(new RegExp(`^${label}: (.*)$`, "gm")), (row) => row[1] ?? "")
    .at(-1)?.split(" ").filter((id) => id !== "(none)") ?? [];

/** The answer to a prompt, or to a subagent's packet with its ticket. */
export function answerTo(prompt: string, answer: Answer = {}): Answer {
  const ticket = /\nTicket: (\w+)\s*$/.exec(prompt)?.[1];
  const list = (label: keyof typeof ENTRIES) => idsIn(prompt, label).map<object>(ENTRIES[label]);
  return completed({ ticket, ...answer }, list);
}

/** For a `ScriptedModel` behind a real host, whose schema wants entries keyed by their ids. */
export const reviews = (answer: Answer = {}): Script => ({ prompt }) => {
  const { criteria, rulings, ...rest } = answerTo(prompt, answer);
  const keyed = (list: unknown) =>
    Object.fromEntries((list as { id: string }[]).map(({ id, ...entry }) => [id, entry]));
  return { answer: { ...rest, criteria: keyed(criteria), rulings: keyed(rulings) } };
};

/** The least that fits a JSON schema: what a model gives that reads nothing else. */
export function plainest(schema: Body): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return Array(schema.minItems ?? 0).fill(plainest(schema.items));
  if (schema.type !== "object") return schema.type === "string" ? "ok" : 1;
  const required: string[] = schema.required ?? [];
  return Object.fromEntries(required.map((key) => [key, plainest(schema.properties[key])]));
}

/** One run of the stand-in. */
export interface Take {
  answer?: Answer;
  /** Fields of the result line, in place of an answer: `{ result: "prose" }`, `{ is_error }`. */
  result?: Record<string, unknown>;
  /** Shell commands that run before it answers. */
  first?: string;
}

function streamOf({ answer = {}, result }: Take): string {
  const model = "scripted-reviewer";
  const outcome = result ?? { structured_output: completed(answer, (label) => `@${label}@`) };
  const usage = { input_tokens: 100, output_tokens: 10 };
  return [
    { type: "system", subtype: "init", model },
    { type: "assistant", message: { id: "msg_1", model, content: [] } },
    { type: "result", subtype: "success", is_error: false, total_cost_usd: 0, usage, ...outcome },
  ].map((line) => `${JSON.stringify(line)}\n`).join("");
}

const fill = (label: keyof typeof ENTRIES) =>
  `s/"@${label}@"/[$(sed -n 's/^${label}: //p' "$call/prompt" | tail -n 1 | sed -e 's/(none)//' ` +
  `-e 's/[^ ][^ ]*/${JSON.stringify(ENTRIES[label]("&"))}/g' -e 's/} {/},{/g')]/`;

const SCRIPT = `
n=1; while ! mkdir "$own/call-$n" 2>/dev/null; do n=$((n + 1)); done
call=$own/call-$n
cat > "$call/prompt"
printf '%s\\n' "$@" > "$call/argv"
env > "$call/env"
take=$own/take-$n; [ -e "$take" ] || take=$own/take-last
. "$take.sh"
sed -e "${fill("Criteria").replace(/"@|@"/g, (end) => end.replace('"', '\\"'))}" \\
  -e "${fill("Rulings").replace(/"@|@"/g, (end) => end.replace('"', '\\"'))}" "$take"
`;

/** A `claude` on a sandbox's PATH that asks no model: it prints a stream with a given answer. */
export class StandIn {
  readonly #folder: string;

  constructor(box: Sandbox, ...answers: Answer[]) {
    this.#folder = join(box.folder, "reviewer");
    box.script("claude", `own=${shellWord(this.#folder)}${SCRIPT}`);
    this.answers(...answers);
  }

  /** Starts afresh, with one answer for each run. The last repeats; with none it passes. */
  answers(...answers: Answer[]): this {
    return this.plays(...answers.map((answer) => ({ answer })));
  }

  plays(...takes: Take[]): this {
    remove(this.#folder);
    for (const [name, take] of [["last", takes.at(-1) ?? {}], ...takes.entries()] as const) {
      const file = join(this.#folder, `take-${typeof name === "number" ? name + 1 : name}`);
      writeAtomic(file, streamOf(take));
      writeAtomic(`${file}.sh`, take.first ?? "");
    }
    return this;
  }

  /** Its runs since it last started afresh. */
  get calls(): { prompt: string; argv: string; env: string }[] {
    return listDirectory(this.#folder).filter(({ name }) => name.startsWith("call-"))
      .map((_, at) => {
        const read = (name: string) => readText(join(this.#folder, `call-${at + 1}`, name)) ?? "";
        return { prompt: read("prompt"), argv: read("argv"), env: read("env") };
      });
  }
}
