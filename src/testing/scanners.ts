import { join } from "pathe";
import { condaBin, installed, installStep, nodeBin, nodeModules, virtualenv } from "./installs.ts";

/** The folder of a program that `go install` builds, given as `path@version`. */
export const goProgram = (module: string): Promise<string> =>
  installed(
    "go",
    module,
    (cwd) => installStep(["go", "install", module], { cwd, env: { GOBIN: cwd } }),
  );

const pypi = async (name: string) => [join(await virtualenv(name), "bin")];
const npm = async (name: string) => [join(await nodeModules(name), ".bin"), await nodeBin()];
const conda = async (name: string) => [await condaBin(name)];
const go = async (module: string) => [await goProgram(module)];

/** By tool: the folders for PATH that give its pinned, real program. */
export const SCANNERS = {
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
} satisfies Record<string, () => Promise<string[]>>;
