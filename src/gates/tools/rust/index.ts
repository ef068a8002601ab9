import { which } from "../../../system/which.ts";
import { configured, scripted } from "../../site.ts";
import type { TestRunner } from "../../tests/run.ts";
import type { Language } from "../../tool.ts";
import { cargoCommand, cargoLinks } from "./manifest.ts";
import { cargoAudit, clippy, rustfmt } from "./tools.ts";

const nextest: TestRunner = {
  name: "nextest",
  program: "cargo",
  install: "cargo install cargo-nextest --locked",
  adopted(site) {
    const cargo = cargoCommand.adopted(site);
    // Without it `cargo test` runs the same tests.
    const own = which("cargo-nextest") &&
      (configured(site, [".config/nextest.toml"]) ?? scripted(site, /cargo nextest/));
    return cargo && own ? { ...cargo, ...own } : undefined;
  },
  async run(call) {
    const { nextest } = await import("./nextest.ts");
    return await (await import("./testing.ts")).runRustTests(call, nextest);
  },
};

const cargoTest: TestRunner = {
  ...cargoCommand,
  name: "cargo-test",
  async run(call) {
    const { cargoTest, runRustTests } = await import("./testing.ts");
    return await runRustTests(call, cargoTest);
  },
};

const rust: Language = {
  name: "Rust",
  sources: /\.rs$/,
  markers: ["Cargo.toml"],
  inputs: /(^|\/)(Cargo\.(lock|toml)|rust-toolchain(\.toml)?)$/,
  tests: /(^|\/)tests\/.*\.rs$|(^|\/)(tests?|\w+_tests?)\.rs$/,
  inlineTests: true,
  harness: /(^|\/)(Cargo\.toml|\.cargo\/config(\.toml)?|\.config\/nextest\.toml)$/,
  links: cargoLinks,
  tools: [rustfmt, clippy, cargoAudit],
  runners: [nextest, cargoTest],
};

export default rust;
