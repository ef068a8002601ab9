import { join } from "pathe";
import { writeAtomic } from "../../../system/files.ts";
import type { Sample } from "../../../testing/samples.ts";
import { equipWith, naming } from "../../../testing/scanners.ts";
import { cargoToml } from "../../../testing/toolchains.ts";

const FILE = "crates/calc/src/lib.rs";
/** It parses only in the workspace's edition. */
const ADD = `pub fn add(a: Option<i32>, b: i32) -> i32 {
    if let Some(a) = a
        && b > 0
    {
        return a + b;
    }
    b
}
`;
const NOTE = "//! Sums.\n";

function sample(tool: string, faulty: string, finding: RegExp, more = {}): Sample {
  return {
    tool,
    equip: equipWith(tool, "rust", "nextest"),
    base: {
      ".gitignore": "Cargo.lock\n",
      "Cargo.toml": '[workspace]\nresolver = "3"\nmembers = ["crates/*"]\n' +
        '[workspace.package]\nedition = "2024"\n',
      "crates/calc/Cargo.toml": cargoToml().replace('edition = "2021"', "edition.workspace = true"),
      "crates/calc/tests/add.rs":
        "#[test]\nfn adds() {\n    assert_eq!(calc::add(Some(1), 2), 3);\n}\n",
      [FILE]: ADD,
      ...more,
    },
    clean: { [FILE]: NOTE + ADD },
    faulty: { [FILE]: faulty },
    finding,
    later: { [FILE]: NOTE + faulty },
  };
}

const ADVISORY = `\`\`\`toml
[advisory]
id = "RUSTSEC-2020-9999"
package = "dep"
date = "2020-01-01"

[versions]
patched = [">= 1.2.0"]
unaffected = ["< 1.1.0"]
\`\`\`

# Parse loops

It does not end.
`;

const locking = (version: string) => ({
  "Cargo.lock": `version = 3\n\n[[package]]\nname = "dep"\nversion = "${version}"\n` +
    'source = "registry+https://github.com/rust-lang/crates.io-index"\n',
});

const samples: Sample[] = [
  sample("rustfmt", ADD.replace(" + ", "+"), /lib.rs:5 format/),
  sample("clippy", ADD.replace("    b\n", "    return b;\n"), /lib.rs:7 clippy::needless_return/),
  sample("cargo-test", ADD.replace("+", "-"), /add.rs:2 test-failure/),
  sample("nextest", ADD.replace("+", "-"), /add.rs:2 test-failure/, { ".config/nextest.toml": "" }),
  {
    tool: "cargo-audit",
    async equip(box) {
      await equipWith("cargo-audit", "rust")(box);
      const database = join(box.folder, "database");
      writeAtomic(join(database, "crates/dep/RUSTSEC-2020-9999.md"), ADVISORY);
      await box.commit(naming("cargo-audit", { args: ["--no-fetch", `--db=${database}`] }));
    },
    base: {
      "Cargo.toml": cargoToml(),
      "src/lib.rs": "",
      ".cargo/audit.toml": "[yanked]\nenabled = false\nupdate_index = false\n",
      ...locking("1.0.0"),
    },
    clean: locking("1.2.0"),
    faulty: locking("1.1.0"),
    finding: /Cargo.lock:0 vuln:RUSTSEC-2020-9999/,
    later: locking("1.1.1"),
  },
];

export default samples;
