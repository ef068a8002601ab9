import { dirname, join } from "pathe";
import { exists, writeAtomic } from "../../../system/files.ts";
import { noReport } from "../../call.ts";
import { jsonLines } from "../../formats/json.ts";
import { configured, scripted } from "../../site.ts";
import type { Call, Tool } from "../../tool.ts";

const CONFIGS = [".gitleaks.toml", "gitleaks.toml", ".gitleaksignore"];

/** The secret never leaves gitleaks. Its digest tells old from new, and is not kept either. */
const TEMPLATE = '{{ range . }}{{ dict "file" .File "line" .StartLine "rule" .RuleID ' +
  '"digest" (sha256sum .Secret) | toJson }}\n{{ end }}end\n';

interface Leak {
  file: string;
  line: number;
  rule: string;
  digest: string;
}

/** Scans from inside the folder, since allowlists and .gitleaksignore hold relative paths. */
async function scan(call: Call, folder: string): Promise<Leak[]> {
  const template = join(call.temp, "report.tmpl");
  writeAtomic(template, TEMPLATE);
  const config = call.findUp(CONFIGS.slice(0, 2));
  const output = await call.exec([
    ...["dir", ".", "--no-banner", "--exit-code=0", "--report-format=template", "--report-path=-"],
    ...[`--report-template=${template}`, `--gitleaks-ignore-path=${call.root}`],
    ...config ? [`--config=${join(call.root, config)}`] : [],
  ], { wrap: (argv) => ["sh", "-c", 'cd "$0" && exec "$@"', folder, ...argv] });
  if (output.code !== 0 || !output.stdout.endsWith("end\n")) {
    throw noReport("gitleaks", { ...output, stdout: "" });
  }
  return jsonLines<Leak>(output.stdout).sort((a, b) => a.line - b.line);
}

/** gitleaks takes one path, so the changed files are copied into a folder of their own. */
function gather(call: Call): string {
  const folder = join(call.temp, "changed");
  Deno.mkdirSync(folder);
  for (const file of call.files) {
    Deno.mkdirSync(dirname(join(folder, file)), { recursive: true });
    Deno.copyFileSync(join(call.cwd, file), join(folder, file));
  }
  return folder;
}

export const gitleaks: Tool = {
  name: "gitleaks",
  kind: "security",
  scope: "repository",
  files: /^/,
  program: "gitleaks",
  install: "go install github.com/zricethezav/gitleaks/v8@latest",
  configs: CONFIGS,
  comparesBase: true,
  narrow: true,
  adopted: (site) => configured(site, CONFIGS) ?? scripted(site, /gitleaks/),
  async examine(call) {
    const leaks = await scan(call, gather(call));
    if (leaks.length === 0) return [];
    // A secret is old if it stood in a file that the change rewrote, moved or removed.
    const changed = new Set(call.files.map((file) => join(file)));
    const old = (await scan(call, await call.baseRoot()))
      .filter(({ file }) => changed.has(file) || !exists(join(call.root, file)));
    const take = (same: (other: Leak) => boolean) => {
      const at = old.findIndex(same);
      return at >= 0 && old.splice(at, 1).length > 0;
    };
    return leaks
      .filter(({ file, digest }) =>
        !take((other) => other.digest === digest && other.file === file)
      )
      .filter(({ digest }) => !take((other) => other.digest === digest))
      .map(({ file, line, rule }) => ({
        file,
        line,
        rule: `secret:${rule}`,
        message: `a secret (${rule}) is written here`,
        suggestion: "read it from the environment; if it is real, have it revoked",
        contestable: true,
      }));
  },
};
