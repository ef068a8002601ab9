import assert from "node:assert/strict";
import { type Files, Sandbox } from "../../../testing/sandbox.ts";
import { outcomes, testRunIn } from "../../../testing/test-runs.ts";
import { cargoToml, useToolchains } from "../../../testing/toolchains.ts";

const LIB = `/// \`\`\`
/// assert_eq!(calc::sign(1), 1);
/// \`\`\`
pub fn sign(n: i32) -> i32 {
    if n < 0 {
        return -1;
    }
    1
}
`;
const CHECK = "#[test]\nfn positive() { assert_eq!(calc::sign(1), 1); }\n";

async function crate(base: Files, change: Files) {
  const box = await Sandbox.repo({ ".gitignore": "Cargo.lock\n", ...base }, "my répo");
  await useToolchains(box, "rust", "llvm", "nextest");
  box.write(change);
  return box;
}

const RUNNERS = {
  "cargo-test": {},
  "nextest": { ".config/nextest.toml": "[profile.default]\nretries = 2\n" },
};

for (const [runner, config] of Object.entries(RUNNERS)) {
  const base = { "Cargo.toml": cargoToml(), "src/lib.rs": LIB, ...config };

  Deno.test(`${runner} gives every test's file and outcome, and measures lines`, async () => {
    using box = await crate(base, {
      "src/lib.rs": `${LIB}mod parts;\n`,
      "src/parts.rs": `#[cfg(test)]
mod tests {
    #[test] fn noisy() { std::process::Command::new("printf").arg("hi").status().unwrap(); }
    #[test] #[ignore = "slow"] fn slow() {}
    #[test] #[should_panic] fn panics() { panic!() }
    #[test] fn wrong() { println!("test tests::fake ... ok"); assert_eq!(crate::sign(1), 2) }
}
`,
      "tests/sign.rs": CHECK,
    });
    const run = await testRunIn(box, { coverage: ["src/lib.rs"] });
    assert.deepEqual([run.runner, run.complete, run.errors], [runner, true, []], run.problem);
    assert.deepEqual(outcomes(run), {
      "src/parts.rs::parts::tests::noisy": "passed",
      "src/parts.rs::parts::tests::slow": "skipped",
      "src/parts.rs::parts::tests::panics": "passed",
      "src/parts.rs::parts::tests::wrong": "failed",
      "tests/sign.rs::positive": "passed",
      "src/lib.rs::sign (doc)": "passed",
    });
    assert.match(run.tests.find(({ outcome }) => outcome === "failed").message, /left: 1/);
    assert.deepEqual(run.coverage["src/lib.rs"].missed, [6]);
    const only = run.tests.filter(({ name }) => name === "positive");
    assert.deepEqual(Object.keys(outcomes(await testRunIn(box, { only }))), [only[0].id]);
    assert.equal(await box.sh("ls -A | grep -c -e target -e profraw || true"), "0");
  });

  Deno.test(`${runner} does not take an early exit or a compile error for a pass`, async () => {
    using box = await crate(base, {
      "tests/a.rs": "#[test] fn quits() { std::process::exit(0) }\n",
    });
    const early = await testRunIn(box);
    assert.ok(!early.complete || outcomes(early)["tests/a.rs::quits"] === "failed");
    box.write({ "tests/a.rs": "#[test] fn broken() { missing() }\n" });
    assert.deepEqual((await testRunIn(box)).errors.map(({ file }) => file), ["tests/a.rs"]);
  });
}

Deno.test("a Rust file that changes but keeps an old time is compiled again", async () => {
  using box = await crate({ "Cargo.toml": cargoToml(), "src/lib.rs": LIB }, {
    "tests/a.rs": CHECK,
  });
  assert.equal(outcomes(await testRunIn(box))["tests/a.rs::positive"], "passed");
  await box.sh(
    "sed 's/^    1$/    2/' src/lib.rs > new; touch -r src/lib.rs new; mv new src/lib.rs",
  );
  assert.equal(outcomes(await testRunIn(box))["tests/a.rs::positive"], "failed");
  assert.deepEqual(outcomes(await testRunIn(box, { base: true })), {
    "src/lib.rs::sign (doc)": "passed",
  });
});

Deno.test("a change in a Cargo workspace runs the crate and its dependents only", async () => {
  using box = await crate({
    "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n' +
      '[workspace.dependencies]\ncalc = { path = "crates/calc" }\n',
    "crates/calc/Cargo.toml": cargoToml(),
    "crates/calc/src/lib.rs": LIB,
    "crates/app/Cargo.toml": cargoToml("app", "[dependencies]\ncalc.workspace = true\n"),
    "crates/app/src/lib.rs": CHECK,
    "crates/other/Cargo.toml": cargoToml("other"),
    "crates/other/src/lib.rs": "#[test] fn other() {}\n",
  }, { "crates/calc/src/lib.rs": LIB.replace("    1\n", "    2\n") });
  assert.deepEqual(outcomes(await testRunIn(box)), {
    "crates/app/src/lib.rs::positive": "failed",
    "crates/calc/src/lib.rs::sign (doc)": "failed",
  });
});
