import type { TestRunner } from "../../tests/run.ts";
import type { Language } from "../../tool.ts";
import { cargoCommand, cargoLinks } from "./manifest.ts";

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
  tools: [],
  runners: [cargoTest],
};

export default rust;
