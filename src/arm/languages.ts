import { basename } from "pathe";
import type { Project } from "../gates/projects.ts";
import go from "./templates/patterns/go.md" with { type: "text" };
import java from "./templates/patterns/java.md" with { type: "text" };
import python from "./templates/patterns/python.md" with { type: "text" };
import rust from "./templates/patterns/rust.md" with { type: "text" };
import swift from "./templates/patterns/swift.md" with { type: "text" };
import web from "./templates/patterns/web.md" with { type: "text" };

/** A config that enforces nothing until someone edits it. */
export interface Starter {
  file: string;
  /** Names of the configs that the project may have already, which a starter must not hide. */
  rivals: RegExp;
  /** The same for a section of a manifest. */
  section?: RegExp;
  /** A call of the tool in the project's scripts or CI, which a starter could break. */
  call?: RegExp;
  body(project: Project): string;
}

/** What arm offers to a project in one language. */
export interface Offer {
  /** Its name for `--lang`, and that of its cold-start pattern. */
  key: string;
  pattern: string;
  /** The language server's executable, and how to get it. */
  server: [program: string, install: string];
  architecture: Starter;
}

/** The package that holds most of a Python project's code. */
function rootPackage({ dir, sources }: Project): string {
  const packages = sources
    .map((path) => /^(?:src\/)?(\w+)\//.exec(path.slice(dir && dir.length + 1 || 0))?.[1] ?? "")
    .filter((name) => !/^(|src|tests?|docs?|scripts|examples?|benchmarks?)$/.test(name));
  const counted = [...Map.groupBy(packages, String)].sort(([, a], [, b]) => b.length - a.length);
  return counted[0]?.[0] ?? (basename(dir).replace(/\W/g, "_") || "your_package");
}

const importLinter = (name: string) =>
  `[importlinter]
root_package = ${name}

# List your layers from the top down, and take the comment marks away.
# [importlinter:contract:layers]
# name = Imports point down
# type = layers
# layers =
#     ${name}.api
#     ${name}.services
#     ${name}.models
`;

const DEPENDENCY_CRUISER = `module.exports = {
  forbidden: [
    { name: "no-circular", severity: "error", from: {}, to: { circular: true } },
    // Name your layers, and take the comment marks away.
    // { name: "layers", severity: "error", from: { path: "^src/core" }, to: { path: "^src/ui" } },
  ],
  options: { doNotFollow: { path: "node_modules" } },
};
`;

const CLIPPY = `# Name what this code must not call, and take the comment marks away.
# disallowed-methods = [{ path = "std::thread::sleep", reason = "it blocks the async runtime" }]
# disallowed-types = []
`;

const GOLANGCI = `version: "2"
# Name your layers, and take the comment marks away.
# linters:
#   enable: [depguard]
#   settings:
#     depguard:
#       rules:
#         layers:
#           files: ["**/internal/core/**"]
#           deny:
#             - pkg: net/http
#               desc: the core knows no transport
`;

const CHECKSTYLE = `<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="TreeWalker">
    <!-- Describe your layers in import-control.xml, and take the comment marks away.
    <module name="ImportControl">
      <property name="file" value="import-control.xml"/>
    </module>
    -->
  </module>
</module>
`;

const SWIFTLINT = `excluded: [.build]
# Name your layers, and take the comment marks away.
# custom_rules:
#   layers:
#     included: "Sources/Core/.*"
#     regex: "^import (SwiftUI|UIKit)"
#     message: "The core knows no user interface."
#     severity: error
`;

/** By the name of the language in the gates' registry. */
export const OFFERS: Readonly<Record<string, Offer>> = {
  Python: {
    key: "python",
    pattern: python,
    server: ["pyright-langserver", "npm install -g pyright"],
    architecture: {
      file: ".importlinter.ini",
      rivals: /^\.importlinter/,
      section: /^\[+(tool\.)?importlinter\b/m,
      body: (project) => importLinter(rootPackage(project)),
    },
  },
  JavaScript: {
    key: "web",
    pattern: web,
    server: ["typescript-language-server", "npm install -g typescript-language-server typescript"],
    architecture: {
      file: ".dependency-cruiser.cjs",
      rivals: /^(\.dependency-cruiser\.|deno\.json)/,
      body: () => DEPENDENCY_CRUISER,
    },
  },
  Rust: {
    key: "rust",
    pattern: rust,
    server: ["rust-analyzer", "rustup component add rust-analyzer"],
    architecture: { file: "clippy.toml", rivals: /^\.?clippy\.toml$/, body: () => CLIPPY },
  },
  Go: {
    key: "go",
    pattern: go,
    server: ["gopls", "go install golang.org/x/tools/gopls@latest"],
    architecture: {
      file: ".golangci.yml",
      rivals: /^\.golangci\./,
      // No config suits both of its major versions.
      call: /golangci-lint/,
      body: () => GOLANGCI,
    },
  },
  Java: {
    key: "java",
    pattern: java,
    server: ["jdtls", "install Eclipse JDT Language Server"],
    architecture: {
      file: "checkstyle.xml",
      rivals: /checkstyle.*\.xml$/,
      section: /checkstyle/,
      body: () => CHECKSTYLE,
    },
  },
  Swift: {
    key: "swift",
    pattern: swift,
    server: ["sourcekit-lsp", "install Xcode or a Swift toolchain"],
    architecture: { file: ".swiftlint.yml", rivals: /^\.swiftlint\./, body: () => SWIFTLINT },
  },
};

export const LANGUAGE_KEYS = Object.values(OFFERS).map(({ key }) => key);

/** Starter configs for tools that serve any language, by the name that asks for one. */
export const SCAFFOLDS: Readonly<Record<string, { file: string; rivals: RegExp; body: string }>> = {
  vale: {
    file: ".vale.ini",
    rivals: /^[._]vale\.ini$/,
    body: "MinAlertLevel = warning\n\n[*.md]\nBasedOnStyles = Vale\nVale.Spelling = NO\n",
  },
  semgrep: {
    file: ".semgrep.yml",
    rivals: /^\.?semgrep\.ya?ml$/,
    body: `rules:
  - id: no-eval
    languages: [python, javascript, typescript]
    severity: ERROR
    message: eval runs its argument as code.
    pattern: eval(...)
`,
  },
  spectral: {
    file: ".spectral.yaml",
    rivals: /^\.spectral\./,
    body: 'extends: ["spectral:oas"]\n',
  },
};
