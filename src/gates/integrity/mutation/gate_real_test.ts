import assert from "node:assert/strict";
import { Agent } from "../../../testing/agent.ts";
import { equipWeb } from "../../../testing/gate-tools.ts";
import { cargoMutantsBin, mutmutTools, strykerTools } from "../../../testing/mutation-tools.ts";
import { Sandbox } from "../../../testing/sandbox.ts";
import { addToPath, cargoToml, useToolchains } from "../../../testing/toolchains.ts";

async function mutation(box: Sandbox, code = 0) {
  const { json } = await box.expect(code, "check", "--json");
  return json.gates.find(({ gate }) => gate === "mutation");
}

/** Every survivor is on the one changed line, although the old code has untested lines too. */
function assertSurvivors(gate, place: string): void {
  assert.equal(gate.findings.length, 1, JSON.stringify(gate));
  const [{ rule, question, detail }] = gate.findings;
  assert.deepEqual([rule, question], ["mutant-survived", true]);
  const places = detail.split("\n").slice(1).map((row) => row.split(" ")[0]);
  assert.deepEqual([...new Set(places)], [place], detail);
}

const python = (limit: string) => ({
  "src/shop/cart.py":
    `class Cart:\n    def big(self, n):\n        self.asked = 1\n        return ${limit}\n`,
});

async function withMutmut(config = "{}"): Promise<Sandbox> {
  const box = await Sandbox.repo({
    ...python("True"),
    "dualring.jsonc": config,
    "pyproject.toml": '[tool.mutmut]\nsource_paths = ["src/"]\n',
    "src/shop/__init__.py": "",
    "tests/test_cart.py":
      "from shop.cart import Cart\n\ndef test_big():\n    assert Cart().big(50)\n",
  });
  box.env.VIRTUAL_ENV = await mutmutTools();
  return box;
}

Deno.test("mutmut's survivors on changed lines are one question, and it never runs at a stop", async () => {
  using box = await withMutmut();
  const agent = new Agent(box);
  await agent.prompt();
  await agent.write("src/shop/cart.py", python("n > 10")["src/shop/cart.py"]);
  const stop = await agent.stop();
  assert.equal(stop.verdict, "allow");
  assert.doesNotMatch(stop.person, /No test notices/);
  assertSurvivors(await mutation(box), "src/shop/cart.py:4");
  assert.equal(await box.sh("git status --short"), "M src/shop/cart.py");
});

Deno.test("mutation stops when its time is up, and says so", async () => {
  using box = await withMutmut('{"integrity": {"mutationSeconds": 0.05}}');
  box.write(python("n > 10"));
  assert.match((await mutation(box)).coverage[0], /tried 0 mutants.*0.05 s ran out/);
});

Deno.test("Stryker mutates the changed lines only", async () => {
  const code = (limit: string) =>
    `export const small = (n) => n < 3;\nexport const big = (n) => ${limit};\n`;
  using box = await Sandbox.repo({
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "stryker.config.json": '{"commandRunner": {"command": "node cart.test.js"}}',
    "cart.js": code("true"),
    "cart.test.js": 'import test from "node:test";\nimport { big } from "./cart.js";\n' +
      'test("big", (t) => t.assert.ok(big(50)));\n',
  });
  await equipWeb(box, await strykerTools());
  box.write({ "cart.js": code("n > 10") });
  assertSurvivors(await mutation(box), "cart.js:2");
});

Deno.test("cargo-mutants mutates the changed lines only, and is not passed over when missing", async () => {
  const code = (limit: string) =>
    `pub fn small(n: i32) -> bool {\n    n < 3\n}\n\npub fn big(n: i32) -> bool {\n    ${limit}\n}\n\n` +
    "#[test]\nfn is_big() {\n    assert!(big(50));\n}\n";
  using box = await Sandbox.repo({
    ".gitignore": "target\nCargo.lock\n",
    ".cargo/mutants.toml": "",
    "Cargo.toml": cargoToml("cart", "[lib]\ndoctest = false\n"),
    "src/lib.rs": code("n != 0"),
  });
  await useToolchains(box, "rust");
  box.write({ "src/lib.rs": code("n > 10") });
  assert.match((await mutation(box, 3)).coverage[0], /not installed.*cargo install/);
  addToPath(box, [await cargoMutantsBin()]);
  assertSurvivors(await mutation(box), "src/lib.rs:6");
});
