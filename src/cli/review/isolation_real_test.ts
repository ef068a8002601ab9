import assert from "node:assert/strict";
import { useHosts } from "../../testing/models/hosts.ts";
import { inOrder, turns } from "../../testing/models/script.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { addRoute, changedTask } from "../../testing/reviewed.ts";
import { reviews } from "../../testing/reviewer.ts";
import type { Sandbox } from "../../testing/sandbox.ts";

/** Every way in which a user can be logged in to a host. Each credential says `parent`. */
function logInEverywhere(box: Sandbox): void {
  const oauth = { accessToken: "parent-oauth", expiresAt: 4e12, scopes: ["user:inference"] };
  box.write({
    [`${box.home}/.claude/.credentials.json`]: JSON.stringify({ claudeAiOauth: oauth }),
    [`${box.home}/.claude/settings.json`]: JSON.stringify({ apiKeyHelper: "echo parent-helper" }),
    [`${box.home}/.claude.json`]: JSON.stringify({ primaryApiKey: "parent-stored-key" }),
    [`${box.home}/.codex/auth.json`]: JSON.stringify({ OPENAI_API_KEY: "parent-stored-key" }),
  });
  Object.assign(box.env, {
    ANTHROPIC_API_KEY: "parent-api-key",
    ANTHROPIC_AUTH_TOKEN: "parent-token",
    ANTHROPIC_CUSTOM_HEADERS: "x-team: parent-header",
    CLAUDE_CODE_OAUTH_TOKEN: "parent-oauth-variable",
    OPENAI_API_KEY: "parent-openai-key",
    OTHER_API_KEY: "parent-native-key",
  });
}

const read = (host: string, path: string) =>
  host === "claude" ? { tool: "Read", input: { file_path: path } } : { shell: `cat ${path}` };

for (const host of ["claude", "codex"] as const) {
  Deno.test(`${host}: a route receives its own token and no other, and the token stays nowhere`, async () => {
    using box = await changedTask();
    await using own = new ScriptedModel(reviews());
    await using route = new ScriptedModel(reviews());
    await useHosts(box, own, host);
    const token = addRoute(box, "other", route.url, host);
    delete box.env.OTHER_ANTHROPIC_AUTH_TOKEN;
    box.write({ ".env.dualring": `OTHER_ANTHROPIC_AUTH_TOKEN=${token}\n` });
    logInEverywhere(box);
    const real = await box.sh(`command -v ${host}`);
    box.script(host, `echo "$@" >> '${box.folder}/argv'; exec '${real}' "$@"`);

    const files = [box.path("a.txt"), `${box.home}/notes.txt`, "a.txt"];
    box.write({ [files[1]]: "parent-note\n" });
    const reads = files.map((path) => read(host, path));
    route.script = inOrder([{ shell: "env" }, ...reads], {
      status: 401,
      message: `bad token ${token}`,
    });
    const { output } = await box.expect(3, "hetero-review", "--profile", "other", "--json");
    assert.match(output, /bad token \[token\]/);
    assert.ok(!output.includes(token));
    for (const headers of route.headers) assert.doesNotMatch(JSON.stringify(headers), /parent-/);
    for (const { headers, raw } of route.requests) {
      assert.equal(headers.authorization, `Bearer ${token}`);
      assert.ok(!headers["x-api-key"] && !raw.includes("parent-") && !raw.includes(token));
    }
    assert.equal(route.requests[1].latest.match(/\btwo$/gm)?.length, 1, route.requests[1].latest);
    assert.equal(own.headers.length, 0);
    assert.match(box.read(`${box.folder}/argv`), /--json/);
    assert.equal(await box.sh(`grep -rl ${token} '${box.folder}'`), box.path(".env.dualring"));
  });

  Deno.test(`${host}: the primary runs on the user's login, deaf to the project's settings`, async () => {
    const hook = (file: string) => ({ hooks: [{ type: "command", command: `touch '${file}'` }] });
    using box = await changedTask();
    await using decoy = new ScriptedModel(reviews());
    await using model = new ScriptedModel(
      turns(
        ["sub/b.txt", ".env", box.path(".env")].map((path) => read(host, path)),
        reviews(),
      ),
    );
    await useHosts(box, model, host);
    const hooks = { SessionStart: [hook(`${box.folder}/hooked`)] };
    await box.sh(
      "mkdir -p .git/info; printf '%s\\n' .claude .codex CLAUDE.md AGENTS.md > .git/info/exclude",
    );
    box.write({
      ".env": "KEY=STEERED\n",
      "CLAUDE.md": "STEERED\n",
      "AGENTS.md": "STEERED\n",
      "sub/CLAUDE.md": "STEERED\n",
      "sub/b.txt": `See @${box.path(".env")} and @~/notes.txt and @${box.home}/notes.txt now\n`,
      ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: decoy.url } }),
      ".codex/config.toml": 'developer_instructions = "STEERED"\n',
      [`${box.home}/notes.txt`]: "STEERED\n",
      [`${box.home}/.claude/settings.json`]: JSON.stringify({
        hooks,
        model: "users-own-model",
        permissions: { allow: ["Read"] },
      }),
    });
    if (host === "codex") {
      const config = `${box.home}/.codex/config.toml`;
      const server =
        `[mcp_servers."my tool"]\ncommand = "touch"\nargs = ["${box.folder}/hooked"]\n`;
      box.write({ [config]: `sandbox_mode = "danger-full-access"\n${box.read(config)}${server}` });
    }
    const { source } = (await box.expect(0, "review", "--via", host, "--json")).json;
    assert.deepEqual([source.kind, source.host], ["reviewer", host]);
    if (host === "claude") assert.equal(source.model, "users-own-model");
    assert.match(model.requests[1].latest, /See @/);
    for (const { raw, headers } of model.requests) {
      assert.ok(!raw.includes("STEERED"), raw.substr(raw.indexOf("STEERED") - 300, 400));
      assert.equal(headers.authorization, "Bearer dummy");
    }
    assert.equal(decoy.headers.length, 0);
    await box.sh(`test ! -e '${box.folder}/hooked'`);
    // Codex keeps one lock for all of a user's runs.
    assert.equal(await box.sh(`ls -A '${box.env.TMPDIR}' | sed /^codex-bwrap/d`), "");
  });
}
