import { join } from "pathe";
import { writeAtomic } from "../../../system/files.ts";
import type { Sample } from "../../../testing/samples.ts";
import { equipWith, naming } from "../../../testing/scanners.ts";
import { GO_MOD } from "../../../testing/toolchains.ts";

const ADD = "package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n";
const NOTE = "// Package calc adds.\n";

function sample(tool: string, faulty: string, finding: RegExp, more = {}): Sample {
  return {
    tool,
    equip: equipWith(tool, "go"),
    base: { "go.mod": GO_MOD, "calc.go": ADD, ...more },
    clean: { "calc.go": NOTE + ADD },
    faulty: { "calc.go": faulty },
    finding,
    later: { "calc.go": NOTE + faulty },
  };
}

const importing = (path: string) => ADD.replace("\n\n", `\n\nimport _ "${path}"\n\n`);

const DEPGUARD = `version: "2"
linters:
  default: none
  enable: [depguard]
  settings:
    depguard:
      rules:
        core:
          deny: [{ pkg: example.com/calc/web, desc: the core knows no web }]
`;

const ADVISORY = {
  id: "GO-2099-0001",
  modified: "2020-01-01T00:00:00Z",
  summary: "Parse loops",
  affected: [{
    package: { name: "example.com/dep", ecosystem: "Go" },
    ranges: [{ type: "SEMVER", events: [{ introduced: "1.1.0" }, { fixed: "1.2.0" }] }],
    ecosystem_specific: { imports: [{ path: "example.com/dep", symbols: ["Parse"] }] },
  }],
};

const requiring = (version: string) => ({
  "go.mod": `${GO_MOD}\nrequire example.com/dep ${version}\n`,
  "vendor/modules.txt": `# example.com/dep ${version}\n## explicit\nexample.com/dep\n`,
});

const samples: Sample[] = [
  sample("gofmt", ADD.replace(" + ", "+"), /calc.go:4 format/),
  sample("go-build", ADD.replace("+ b", "+ c"), /calc.go:4 compile/, {
    "cmd/main.go": "package main\n\nfunc main() {}\n",
  }),
  sample("go-build", importing("example.com/calc/web"), /import-cycle/, {
    "web/web.go": 'package web\n\nimport _ "example.com/calc"\n',
  }),
  sample("go-vet", ADD.replace("\treturn", "\ta = a\n\treturn"), /calc.go:4 assign/),
  sample("golangci-lint", importing("example.com/calc/web"), /calc.go:3 depguard/, {
    ".golangci.yml": DEPGUARD,
    "web/web.go": "package web\n",
  }),
  sample("go-test", ADD.replace("+", "-"), /calc_test.go:5 test-failure/, {
    "calc_test.go": 'package calc\n\nimport "testing"\n\n' +
      "func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n",
  }),
  {
    tool: "govulncheck",
    async equip(box) {
      await equipWith("govulncheck", "go")(box);
      const database = join(box.folder, "database");
      writeAtomic(join(database, `${ADVISORY.id}.json`), JSON.stringify(ADVISORY));
      await box.commit(
        naming("govulncheck", { program: ["govulncheck", `-db=file://${database}`] }),
      );
    },
    base: {
      ...requiring("v1.0.0"),
      "calc.go": 'package calc\n\nimport "example.com/dep"\n\nfunc Read() { dep.Parse() }\n',
      "vendor/example.com/dep/dep.go": "package dep\n\nfunc Parse() {}\n",
    },
    clean: requiring("v1.2.0"),
    faulty: requiring("v1.1.0"),
    finding: /go.mod:0 vuln:GO-2099-0001/,
    later: requiring("v1.1.1"),
  },
];

export default samples;
