import type { Sample } from "../../../testing/samples.ts";
import { equipWith, naming, serveFor } from "../../../testing/scanners.ts";
import { digest } from "../../../system/hash.ts";

/** Shaped like a GitHub token, and made here so that no scanner finds one in this file. */
export const fakeToken = (seed: string): string => `ghp_${digest(seed).slice(0, 36)}`;

const npmLock = (version: string) => ({
  "web/package-lock.json": JSON.stringify({
    lockfileVersion: 3,
    packages: { "": { dependencies: { dep: "^1" } }, "node_modules/dep": { version } },
  }),
});

const NPM_ADVISORY = {
  id: 1,
  url: "https://example.com/advisories/GHSA-test",
  title: "Parse loops",
  severity: "high",
  vulnerable_versions: "~1.1.0",
};

const uvLock = (version: string) => ({
  "uv.lock": `[[package]]\nname = "dep"\nversion = "${version}"\nsource = { registry = "x" }\n` +
    '[[package]]\nname = "calc"\nversion = "1.1.0"\nsource = { editable = "." }\n',
});

const OSV_ADVISORY = {
  schema_version: "1.6.0",
  id: "PYSEC-2099-1",
  summary: "Parse loops",
  affected: [{
    package: { name: "dep", ecosystem: "PyPI" },
    ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "1.1.0" }, { fixed: "1.2.0" }] }],
  }],
};

const samples: Sample[] = [
  {
    tool: "gitleaks",
    equip: equipWith("gitleaks"),
    base: { ".gitleaks.toml": "[extend]\nuseDefault = true\n", "src/app.py": "" },
    clean: { "src/app.py": 'token = read("TOKEN")\n' },
    faulty: { "src/app.py": `token = "${fakeToken("a")}"\n` },
    finding: /src\/app.py:1 secret:github-pat/,
    later: { "src/app.py": `# Start.\nkey = "${fakeToken("a")}"\n` },
  },
  {
    tool: "npm-audit",
    async equip(box) {
      await equipWith("npm-audit")(box);
      box.env.npm_config_registry = serveFor(
        box,
        ({ url }) =>
          Response.json(
            url.endsWith("/bulk") ? { dep: [NPM_ADVISORY] } : { name: "dep", versions: {} },
          ),
      );
    },
    base: {
      ...naming("npm-audit"),
      "web/package.json": '{ "dependencies": { "dep": "^1" } }',
      ...npmLock("1.0.0"),
    },
    clean: npmLock("1.2.0"),
    faulty: npmLock("1.1.0"),
    finding: /web\/package-lock.json:0 vuln:GHSA-test/,
    later: npmLock("1.1.1"),
  },
  {
    tool: "pip-audit",
    async equip(box) {
      await equipWith("pip-audit")(box);
      const url = serveFor(box, async (request) => {
        const { version } = await request.json();
        return Response.json(version.startsWith("1.1.") ? { vulns: [OSV_ADVISORY] } : {});
      });
      await box.commit(
        naming("pip-audit", { args: ["--vulnerability-service=osv", `--osv-url=${url}`] }),
      );
    },
    base: { "pyproject.toml": '[project]\nname = "calc"\n', ...uvLock("1.0.0") },
    clean: { ...uvLock("1.2.0"), "requirements.txt": "dep==1.2.0\n    # via calc\n" },
    faulty: uvLock("1.1.0"),
    finding: /uv.lock:0 vuln:PYSEC-2099-1/,
    later: uvLock("1.1.1"),
  },
];

export default samples;
