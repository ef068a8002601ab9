import { Agent } from "./agent.ts";
import { type Files, Sandbox } from "./sandbox.ts";

/** Reports each `BAD` word in a `.txt` file as SARIF, as a linter would. */
const LINTER = String
  .raw`printf '{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"words"}},"results":['
grep -Hno 'BAD[a-z]*' "$@" /dev/null | awk -F: '{
  printf "%s{\"ruleId\":\"bad-word\",\"level\":\"error\",\"message\":{\"text\":\"%s is not allowed\"},", (NR > 1 ? "," : ""), $3
  printf "\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"%s\"},\"region\":{\"startLine\":%s}}}]}", $1, $2
}'
printf ']}]}\n'
`;

export const WORDS_GATE = {
  name: "words",
  command: ["sh", "lint.sh", "{files}"],
  files: ["**/*.txt"],
  format: "sarif",
  fast: true,
};

export const configWith = (settings: object = {}): string =>
  `${JSON.stringify({ gates: { custom: [WORDS_GATE] }, ...settings }, null, 2)}\n`;

/** An armed repository whose one gate is quick: `BAD` in a text file is a finding. */
export const sample = (files: Files = {}, name?: string): Promise<Sandbox> =>
  Sandbox.repo(
    { "dualring.jsonc": configWith(), "lint.sh": LINTER, "a.txt": "one\n", ...files },
    name,
  );

/** An agent whose turn has just begun. */
export async function prompted(box: Sandbox, session?: string): Promise<Agent> {
  const agent = new Agent(box, session);
  await agent.prompt();
  return agent;
}

export const statusOf = async (box: Sandbox) => (await box.expect(0, "status", "--json")).json;

/** A person's verdict on the present tree. */
export const rule = (box: Sandbox, verdict: string, ...more: string[]) =>
  box.expect(0, "loop-state", "record-outer", "--verdict", verdict, ...more);

/** Starts a task, changes a file, and passes both rings. */
export async function bothRingsPass(box: Sandbox, ...flags: string[]): Promise<void> {
  await box.expect(0, "start", "t", "--goal", "Say two", ...flags);
  box.write({ "a.txt": "two\n" });
  await box.expect(0, "check");
  await rule(box, "pass");
}
