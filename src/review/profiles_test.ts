import assert from "node:assert/strict";
import { PROJECT, Sandbox } from "../testing/sandbox.ts";
import { familyAt, loadProfile, profileNames } from "./profiles.ts";

Deno.test("every file in profiles/ is embedded, and names its family and its token", () => {
  const files = [...Deno.readDirSync(`${PROJECT}/profiles`)].map(({ name }) => name).sort();
  const described = files.map((file) => {
    const { name, family, route } = loadProfile(`${PROJECT}/profiles/${file}`);
    assert.ok(profileNames().includes(name));
    return `${family} ${route?.tokenVariable ?? "login"}`;
  });
  assert.deepEqual(described, [
    "glm BIGMODEL_ANTHROPIC_AUTH_TOKEN",
    "claude login",
    "gpt login",
    "deepseek DEEPSEEK_ANTHROPIC_AUTH_TOKEN",
    "minimax MINIMAX_ANTHROPIC_AUTH_TOKEN",
    "qwen QWEN_BAILIAN_ANTHROPIC_AUTH_TOKEN",
    "qwen QWEN_TOKEN_PLAN_CN_ANTHROPIC_AUTH_TOKEN",
  ]);
  assert.equal(familyAt("https://open.bigmodel.cn/api/anthropic/"), "glm");
});

Deno.test("a profile that could misroute a credential is refused with the cause", () => {
  using box = new Sandbox();
  const ANTHROPIC_BASE_URL = "http://127.0.0.1:9";
  const cases = [
    [{ env: { ANTHROPIC_BASE_URL }, _token_env: "ANTHROPIC_API_KEY" }, /host's own login/],
    [{ env: { ANTHROPIC_BASE_URL, ANTHROPIC_AUTH_TOKEN: "x" } }, /holds no credential/],
    [{ env: { ANTHROPIC_BASE_URL, H: "k: ${ANTHROPIC_API_KEY}" } }, /holds no credential/],
    [{ env: { ANTHROPIC_BASEURL: ANTHROPIC_BASE_URL } }, /needs ANTHROPIC_BASE_URL/],
    [{ Env: { ANTHROPIC_BASE_URL } }, /Env/],
    [{ env: { ANTHROPIC_BASE_URL: "127.0.0.1" } }, /not an http or https URL/],
    [
      { env: { ANTHROPIC_BASE_URL: "${NO_SUCH_VARIABLE}" } },
      /NO_SUCH_VARIABLE\}, which is not set/,
    ],
    [{ _family: undefined }, /p\.json:1: _family/],
  ] as const;
  for (const [fields, cause] of cases) {
    box.write({ "p.json": JSON.stringify({ _family: "x", ...fields }) });
    assert.throws(() => loadProfile(box.path("p.json")), cause);
  }
});
