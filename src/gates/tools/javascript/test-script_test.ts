import assert from "node:assert/strict";
import { Sandbox } from "../../../testing/sandbox.ts";
import { Checkout } from "../../site.ts";
import { scriptFor, withoutUnwanted } from "./test-script.ts";

function vitestIn(box: Sandbox, scripts: Record<string, string>) {
  box.write({ "package.json": JSON.stringify({ scripts }) });
  return scriptFor(new Checkout(box.root).site(""), "vitest");
}

Deno.test("an installed runner is started without the package manager", () => {
  using box = new Sandbox();
  Deno.mkdirSync(box.path("node_modules/.bin"), { recursive: true });
  Deno.writeTextFileSync(box.path("node_modules/.bin/vitest"), "", { mode: 0o755 });
  const lint = { "lint": "eslint .", "test:types": "tsc --noEmit" };
  for (const launcher of ["pnpm", "pnpm exec", "yarn", "yarn run", "npx", "bunx", "npm exec --"]) {
    const test = `pnpm lint && pnpm test:types && TZ=UTC ${launcher} vitest run`;
    const { before, command } = vitestIn(box, { ...lint, test }) ?? {};
    assert.deepEqual([before, command], [[], "TZ=UTC vitest run"], launcher);
  }
  for (const call of ["npm run -s unit --", "node --run unit --", "pnpm unit"]) {
    assert.equal(vitestIn(box, { test: `${call} --x`, unit: "vitest" })?.command, "vitest --x");
  }
});

Deno.test("every test command of a script is kept, whatever it is called", () => {
  using box = new Sandbox();
  const { after, left } = vitestIn(box, {
    "test": "vitest && eslint . && tsc && npm run test:formats && playwright test && codecov",
    "test:formats": "mocha test/standard.js",
  }) ?? {};
  assert.deepEqual([after, left], [["tsc", "mocha test/standard.js"], ["playwright test"]]);
});

Deno.test("a flag that is dropped leaves no value behind to narrow the run", () => {
  const commands = {
    "jest -w 2 -u": "jest -w 2",
    "jest --watchAll false --coverageDirectory out src": "jest src",
    "jest --reporters default jest-junit --coverageReporters text lcov -i": "jest -i",
    "jest --coverage --coverageProvider v8": "jest --coverageProvider v8",
    "vitest -w --coverage.provider v8 --coverage.enabled true --reporter dot a": "vitest a",
  };
  for (const [command, rest] of Object.entries(commands)) {
    assert.equal(withoutUnwanted(command), rest);
  }
});
