import * as z from "zod";
import { couldNotRun } from "../../system/errors.ts";
import { describeEnding, run, type RunOptions } from "../../system/process.ts";
import { VERSION } from "../../system/self.ts";

const hookSchema = z.object({
  key: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
  /** `trusted`, `managed`, `untrusted` or `modified`. */
  trustStatus: z.string(),
  enabled: z.boolean(),
  source: z.string(),
});

export type CodexHook = z.output<typeof hookSchema>;

const answerSchema = z.object({
  id: z.literal(2),
  result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }).optional(),
});

// The server drops a request when its input ends, so the shell holds that open until we stop it.
const HOLDING_INPUT = '{ cat; while echo; do sleep 1; done; } | codex "$@" app-server';

function answerIn(line: string) {
  try {
    return answerSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined; // Not the whole line yet.
  }
}

/** The hooks that Codex finds in a folder, and whether it trusts each. It calls no model. */
export async function listCodexHooks(
  cwd: string,
  args: readonly string[] = [],
  env?: RunOptions["env"],
): Promise<CodexHook[]> {
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "dualring", version: VERSION } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  const answered = new AbortController();
  let answer: ReturnType<typeof answerIn>;
  let heard = "";
  const ran = await run(["sh", "-c", HOLDING_INPUT, "sh", ...args], {
    cwd,
    env,
    stdin: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
    timeoutMs: 30_000,
    signal: answered.signal,
    onStdout(text) {
      answer ??= (heard += text).split("\n").map(answerIn).find(Boolean);
      if (answer) answered.abort();
    },
  });
  if (answer?.result) return answer.result.data.flatMap(({ hooks }) => hooks);
  throw couldNotRun(
    `Codex did not list its hooks: \`codex app-server\` ${describeEnding(ran)}`,
    "check that `codex` starts, and is recent enough to have hooks",
  );
}
