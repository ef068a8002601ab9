import { equipWeb } from "../../../testing/gate-tools.ts";
import type { Sample } from "../../../testing/samples.ts";
import type { Files } from "../../../testing/sandbox.ts";

const ADD = "export const add = (a, b) => a + b;\n";
const TYPED = "export const add = (a: number, b: number): number => a + b;\n";
const NOTE = "// Sums.\n";
const UNFORMATTED = ADD.replace(" + ", "+");
const WRONG = ADD.replace("+", "-");
const DEBUGGER = `${ADD}debugger;\n`;
const MISTYPED = TYPED.replace("): number", "): string");

const manifest = (more = {}) => `${JSON.stringify({ name: "calc", type: "module", ...more })}\n`;

/** A package whose one module gets `faulty` as its text. */
function sample(tool: string, files: Files, faulty: string, finding: RegExp): Sample {
  const [file, text] = faulty.includes("number") ? ["src/add.ts", TYPED] : ["src/add.js", ADD];
  const deno = tool.startsWith("deno");
  return {
    tool,
    equip: (box) => deno ? undefined : equipWeb(box),
    base: { ...!deno && { "package.json": manifest() }, [file]: text, ...files },
    clean: { [file]: NOTE + text },
    faulty: { [file]: faulty },
    finding,
    later: { [file]: NOTE + faulty },
  };
}

const suite = (imports: string, test = "test") =>
  `import assert from "node:assert";
import { add } from "../src/add.js";
${imports}
${test}("adds", () => assert.equal(add(1, 2), 3));
`;

const runner = (tool: string, script: string, imports: string) =>
  sample(
    tool,
    { "package.json": manifest({ scripts: { test: script } }), "test/add.test.js": suite(imports) },
    WRONG,
    tool === "npm-test" ? /package.json:0 test-/ : /add.test.js:\d+ test-/,
  );

const DENO = { "deno.json": '{ "fmt": {} }\n' };
const BIOME = { "biome.json": '{ "formatter": { "enabled": true } }\n' };

const samples: Sample[] = [
  sample(
    "eslint",
    { "eslint.config.js": 'export default [{ rules: { "no-debugger": "error" } }];\n' },
    DEBUGGER,
    /add.js:2 no-debugger/,
  ),
  sample("biome", BIOME, DEBUGGER, /add.js:2 suspicious\/noDebugger/),
  sample(
    "oxlint",
    { ".oxlintrc.json": '{ "rules": { "no-debugger": "error" } }\n' },
    DEBUGGER,
    /add.js:2 eslint\/no-debugger/,
  ),
  sample("prettier", { ".prettierrc": "{}\n" }, UNFORMATTED, /add.js:0 format/),
  sample("oxfmt", { ".oxfmtrc.json": "{}\n" }, UNFORMATTED, /add.js:0 format/),
  sample("biome-format", BIOME, UNFORMATTED, /add.js:0 format/),
  sample(
    "tsc",
    {
      "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }\n',
      "tsconfig.app.json": '{ "include": ["src"], "compilerOptions": { "composite": true } }\n',
    },
    MISTYPED,
    /add.ts:1 TS2322/,
  ),
  sample(
    "dependency-cruiser",
    {
      ".dependency-cruiser.json": JSON.stringify({
        forbidden: [{ name: "no-circular", severity: "error", from: {}, to: { circular: true } }],
      }),
      "src/main.js": 'import "./add.js";\n',
    },
    `import "./main.js";\n${ADD}`,
    /\.js:1 no-circular/,
  ),
  runner("vitest", "vitest --coverage", 'import { test } from "vitest";'),
  runner("jest", "NODE_OPTIONS=--experimental-vm-modules jest", ""),
  runner("node-test", "node --test test/*.test.js", 'import { test } from "node:test";'),
  runner("npm-test", "node test/add.test.js", "const test = (_, body) => body();"),
  sample("deno-lint", DENO, DEBUGGER, /add.js:2 no-debugger/),
  sample("deno-fmt", DENO, UNFORMATTED, /add.js:1 format/),
  sample("deno-check", DENO, MISTYPED, /add.ts:1 TS2322/),
  sample(
    "deno-test",
    { ...DENO, "test/add.test.js": suite("", "Deno.test") },
    WRONG,
    /add.test.js:\d+ test-/,
  ),
];

export default samples;
