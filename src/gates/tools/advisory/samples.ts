import type { Sample } from "../../../testing/samples.ts";
import type { Files } from "../../../testing/sandbox.ts";
import { equipWith, naming } from "../../../testing/scanners.ts";

/** The texts of one file: at the base, after a clean edit and after a faulty one. */
type Versions = [string, string, string];

function sample(
  tool: string,
  more: Files,
  file: string,
  versions: Versions,
  finding: RegExp,
): Sample {
  const [base, clean, faulty] = versions;
  return {
    tool,
    equip: equipWith(tool),
    base: { ...more, [file]: base },
    clean: { [file]: clean },
    faulty: { [file]: faulty },
    finding,
    advisory: true,
  };
}

const SPEC = `openapi: 3.0.3
info: { title: Shop, version: "1" }
paths:
  /orders:
    get:
      operationId: list
      responses: { "200": { description: ok } }
`;
const RETITLED = SPEC.replace("Shop", "Store");

const lock = (license: string) =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      "": { dependencies: { dep: "1" } },
      "node_modules/dep": { version: "1.0.0", license },
    },
  });

const DOCKERFILE = "FROM alpine:3.20\nUSER app\nHEALTHCHECK CMD true\n";

const samples: Sample[] = [
  sample("api-contract", { "web/package.json": "{}", "api/openapi.yaml": SPEC }, "web/app.ts", [
    "",
    'fetch("/orders");\n',
    'fetch("/order");\n',
  ], /web\/app.ts:1 api-path-not-in-spec/),
  sample("spectral", { ".spectral.yaml": "extends: spectral:oas\n" }, "api/shop.yaml", [
    SPEC,
    RETITLED,
    SPEC.replace(/.*operationId.*\n/, ""),
  ], /shop.yaml:5 spectral:operation-operationId/),
  sample("oasdiff", naming("oasdiff"), "api/shop.yaml", [
    SPEC,
    RETITLED,
    SPEC.replace("/orders", "/carts"),
  ], /shop.yaml:\d+ oasdiff:api-path-removed/),
  sample(
    "semgrep",
    {
      ".semgrep.yml":
        "rules:\n- { id: no-eval, pattern: eval(...), message: no eval, languages: [python], severity: ERROR }\n",
    },
    "app.py",
    ["", "print(1)\n", "eval(text)\n"],
    /app.py:1 semgrep:no-eval/,
  ),
  sample("vale", { ".vale.ini": "[*.md]\nBasedOnStyles = Vale\n" }, "docs/use.md", [
    "Text.\n",
    "Run the tool.\n",
    "Run the the tool.\n",
  ], /use.md:1 vale:Vale.Repetition/),
  sample("trivy-license", naming("trivy-license"), "package-lock.json", [
    lock("MIT"),
    lock("ISC"),
    lock("AGPL-3.0-only"),
  ], /package-lock.json:0 license:AGPL-3.0/),
  sample("checkov", { ".checkov.yaml": "framework: [dockerfile]\n" }, "app/Dockerfile", [
    DOCKERFILE,
    `${DOCKERFILE}EXPOSE 80\n`,
    `${DOCKERFILE}EXPOSE 22\n`,
  ], /app\/Dockerfile:4 checkov:CKV_DOCKER_1/),
  sample(
    "impeccable",
    { "package.json": '{ "devDependencies": { "impeccable": "4" } }' },
    "site.css",
    [
      "",
      "a { color: navy; }\n",
      "h1 { background: linear-gradient(red, blue); background-clip: text; color: transparent; }\n",
    ],
    /site.css:1 impeccable:gradient-text/,
  ),
];

export default samples;
