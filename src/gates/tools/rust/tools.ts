import { join } from "pathe";
import { noReport } from "../../call.ts";
import { jsonReport } from "../../formats/json.ts";
import { configured, folderOf, foldersUp, inFolder, scripted, type Site } from "../../site.ts";
import type { Issue, Tool } from "../../tool.ts";
import { byFiltering } from "../filters.ts";
import { vulnerability } from "../security/vulnerability.ts";
import { cargoCommand, editionOf } from "./manifest.ts";

const RUSTFMT = ["rustfmt.toml", ".rustfmt.toml"];

/** What `cargo fmt` would tell rustfmt about a file. */
function settingsFor(file: string, site: Site): string[] {
  const upward = foldersUp(folderOf(join(site.dir, file)));
  const config = upward.flatMap((folder) => RUSTFMT.map((name) => inFolder(folder, name)))
    .find((path) => site.readAt(path) !== undefined);
  return [
    `--edition=${editionOf({ ...site, upward }) ?? "2021"}`,
    ...config ? [`--config-path=${join(site.root, config)}`] : [],
  ];
}

const syntaxErrors = (stderr: string): Issue[] =>
  [...stderr.matchAll(/^error(?:\[\w+\])?: (.+)\n *--> <stdin>:(\d+)/gm)]
    .map(([, message = "", line]) => ({ file: "", line: Number(line), rule: "syntax", message }));

export const rustfmt: Tool = {
  name: "rustfmt",
  kind: "format",
  scope: "file",
  files: /\.rs$/,
  program: "rustfmt",
  install: "rustup component add rustfmt",
  configs: RUSTFMT,
  adopted: (site) =>
    configured(site, RUSTFMT) ?? scripted(site, /cargo (\+\S+ )?fmt|rustfmt/) ??
      { why: "part of the Rust toolchain, if it leaves the base unchanged", tentative: true },
  // Given a path, rustfmt would go on to the modules that the file declares.
  ...byFiltering(settingsFor, syntaxErrors),
  fix: (file, site) => [...settingsFor(file, site).slice(0, 1), file],
};

export const clippy: Tool = {
  ...cargoCommand,
  name: "clippy",
  kind: "lint",
  scope: "project",
  files: /\.rs$/,
  install: "rustup component add clippy",
  configs: ["clippy.toml", ".clippy.toml"],
  note: "layering is not enforced for Rust: no tool checks which module may use which",
  async examine(call) {
    const { diagnostics, withWorkspace } = await import("./cargo.ts");
    return await withWorkspace(call, async ({ env }) => {
      const args = ["clippy", "--workspace", "--all-targets", "--message-format=json"];
      let output = await call.exec([...args, "--keep-going"], { env });
      if (output.stderr.includes("--keep-going")) output = await call.exec(args, { env });
      const issues = diagnostics(output.stdout);
      if (output.code === 0 || issues.some(({ warning }) => !warning)) return issues;
      throw noReport("clippy", output);
    });
  },
};

interface AuditEntry {
  advisory: { id: string; title: string } | null;
  versions: { patched: string[] } | null;
  package: { name: string };
}

interface AuditReport {
  vulnerabilities: { list: AuditEntry[] };
  warnings: Record<string, AuditEntry[]>;
}

export const cargoAudit: Tool = {
  name: "cargo-audit",
  kind: "security",
  scope: "project",
  files: /(^|\/)Cargo\.(toml|lock)$/,
  program: "cargo-audit",
  install: "cargo install cargo-audit --locked",
  network: true,
  narrow: true,
  adopted: cargoCommand.adopted,
  args: () => ["audit", "--json"],
  parse({ stdout }) {
    const { vulnerabilities, warnings } = jsonReport<AuditReport>(stdout);
    const issue = (minor: boolean) => (entry: AuditEntry) =>
      vulnerability({
        file: "Cargo.lock",
        id: entry.advisory?.id ?? "yanked",
        name: entry.package.name,
        title: entry.advisory?.title,
        fixed: entry.versions?.patched.join(" or "),
        minor,
      });
    return [
      ...vulnerabilities.list.map(issue(false)),
      ...Object.values(warnings).flat().map(issue(true)),
    ];
  },
};
