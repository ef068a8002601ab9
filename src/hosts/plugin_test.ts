import assert from "node:assert/strict";
import hooks from "../../plugin/hooks/hooks.json" with { type: "json" };
import manifest from "../../plugin/.claude-plugin/plugin.json" with { type: "json" };
import { VERSION } from "../system/self.ts";
import { CLAUDE_WIRES } from "./claude/setup.ts";
import { nestedHooks } from "./setup.ts";

Deno.test("the plugin has this version, and the hooks that arm writes for Claude Code", () => {
  assert.equal(manifest.version, VERSION);
  assert.deepEqual(hooks, { hooks: nestedHooks("dualring", "plugin", CLAUDE_WIRES) });
});
