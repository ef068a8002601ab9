import { join } from "pathe";
import { writeAtomic } from "../system/files.ts";
import { shellCommand } from "../system/text.ts";
import { condaBin, installed, installStep, nodeBin, nodeModules, virtualenv } from "./installs.ts";
import type { Files, Sandbox } from "./sandbox.ts";
import { addToPath, javaHome, type ToolchainName, useToolchains } from "./toolchains.ts";

/** The folder of a program that `go install` builds, given as `path@version`. */
const goProgram = (module: string): Promise<string> =>
  installed(
    "go",
    module,
    (cwd) => installStep(["go", "install", module], { cwd, env: { GOBIN: cwd } }),
  );

const pypi = async (name: string) => [join(await virtualenv(name), "bin")];
/** Install scripts are off, since one of Spectral's dependencies reports each install. */
const npm = async (
  name: string,
) => [join(await nodeModules("--ignore-scripts", name), ".bin"), await nodeBin()];
const conda = async (name: string) => [await condaBin(name)];
const go = async (module: string) => [await goProgram(module)];

/** A program from Maven Central, started with its dependencies on the class path. */
async function jar(name: string, artifact: string, main: string[]) {
  const [groupId, artifactId, version] = artifact.split(":");
  const pom = "<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId>" +
    "<artifactId>x</artifactId><version>1</version><dependencies><dependency>" +
    `<groupId>${groupId}</groupId><artifactId>${artifactId}</artifactId>` +
    `<version>${version}</version></dependency></dependencies></project>`;
  const folder = await installed("jar", [artifact, main], async (cwd) => {
    writeAtomic(join(cwd, "pom.xml"), pom);
    const copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
    await installStep(["mvn", "-B", "-q", copy, "-DoutputDirectory=lib"], { cwd });
    const java = [join(javaHome(), "bin/java"), "-XX:TieredStopAtLevel=1", "-cp", `${cwd}/lib/*`];
    writeAtomic(
      join(cwd, "bin", name),
      `#!/bin/sh\nexec ${shellCommand([...java, ...main])} "$@"\n`,
      0o755,
    );
  });
  return [join(folder, "bin")];
}

const JAVAC_INTERNALS = ["api", "code", "file", "parser", "tree", "util"]
  .map((name) => `--add-exports=jdk.compiler/com.sun.tools.javac.${name}=ALL-UNNAMED`);

/** By tool: the folders for PATH that give its pinned, real program. */
const SCANNERS = {
  "golangci-lint": () => conda("golangci-lint=2.12.2"),
  "gitleaks": () => go("github.com/zricethezav/gitleaks/v8@v8.30.1"),
  "govulncheck": () => go("golang.org/x/vuln/cmd/govulncheck@v1.10.0"),
  "cargo-audit": () => conda("cargo-audit=0.22.1"),
  "pip-audit": () => pypi("pip-audit==2.10.1"),
  "npm-audit": async () => [await nodeBin()],
  "spectral": () => npm("@stoplight/spectral-cli@6.16.3"),
  "semgrep": () => pypi("semgrep==1.185.0"),
  "vale": () => conda("vale=3.13.1"),
  "oasdiff": () => go("github.com/oasdiff/oasdiff@v1.39.0"),
  "trivy-license": () => conda("trivy=0.70.0"),
  "checkov": () => pypi("checkov==3.3.30"),
  "impeccable": () => npm("impeccable@4.8.0"),
  "checkstyle": () =>
    jar("checkstyle", "com.puppycrawl.tools:checkstyle:12.3.1", [
      "com.puppycrawl.tools.checkstyle.Main",
    ]),
  "google-java-format": () =>
    jar("google-java-format", "com.google.googlejavaformat:google-java-format:1.28.0", [
      ...JAVAC_INTERNALS,
      "com.google.googlejavaformat.java.Main",
    ]),
} satisfies Record<string, () => Promise<string[]>>;

/** For a sample: gives a sandbox the real program of a gate, if it has its own, and toolchains. */
export const equipWith = (tool: string, ...toolchains: ToolchainName[]) => async (box: Sandbox) => {
  await useToolchains(box, ...toolchains);
  if (tool in SCANNERS) addToPath(box, await SCANNERS[tool as keyof typeof SCANNERS]());
};

/** A dualring.jsonc that names one tool. */
export const naming = (tool: string, settings: object | true = true): Files => ({
  "dualring.jsonc": JSON.stringify({ gates: { tools: { [tool]: settings } } }),
});

/** Answers on loopback for as long as the sandbox lives, and gives the address. */
export function serveFor(box: Sandbox, answer: (request: Request) => Response | Promise<Response>) {
  const stop = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} };
  const { port } = Deno.serve(options, answer).addr;
  const dispose = box[Symbol.dispose].bind(box);
  box[Symbol.dispose] = () => {
    stop.abort();
    dispose();
  };
  return `http://127.0.0.1:${port}`;
}
