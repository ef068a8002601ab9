import { type Files, Sandbox } from "./sandbox.ts";

export const BLUEPRINT_FILE = "docs/intent-blueprints/t.blueprint.md";

export const blueprint = (fields = ""): string =>
  `---
status: frozen
${fields}---

## Core Use Cases

- UC-1: A reader learns the number.

## Acceptance Criteria (BDD)

- AC-1: Given the file, when it is read, then it says two.
`;

/** A started task that has changed one file, in a project with no gates to pay for. */
export async function changedTask(files: Files = {}, settings?: object): Promise<Sandbox> {
  const config = settings && { "dualring.jsonc": JSON.stringify({ review: settings }) };
  const box = await Sandbox.repo({ "a.txt": "one\n", ...config, ...files });
  const intent = BLUEPRINT_FILE in files ? ["--blueprint", BLUEPRINT_FILE] : ["--goal", "Say two"];
  await box.expect(0, "start", "t", ...intent);
  box.write({ "a.txt": "two\n" });
  return box;
}

/** Gives the user a profile for a route, and its token. The token is `<name>-secret-token`. */
export function addRoute(box: Sandbox, name: string, url: string, host = "claude"): string {
  const env = host === "codex" ? { OPENAI_BASE_URL: `${url}/v1` } : { ANTHROPIC_BASE_URL: url };
  const model = host === "codex" ? "gpt-5.5" : `${name}-model`;
  box.write({
    [`${box.home}/.config/dualring/profiles/${name}.json`]: JSON.stringify(
      { _family: `${name}-family`, _host: host, model, env },
    ),
  });
  return box.env[`${name.toUpperCase()}_ANTHROPIC_AUTH_TOKEN`] = `${name}-secret-token`;
}

/** For a stand-in, which calls nothing. */
export const UNUSED_URL = "http://127.0.0.1:9";
