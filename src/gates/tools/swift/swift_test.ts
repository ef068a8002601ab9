import assert from "node:assert/strict";
import { Sandbox } from "../../../testing/sandbox.ts";
import { compilerIssues, swiftCases } from "./output.ts";

const LOG = `Test Suite 'All tests' started at 2025-01-01 10:00:00.000
Test Case '-[CalcTests.CalcTests testAdds]' started.
/p/Tests/CalcTests/A.swift:5: error: -[CalcTests.CalcTests testAdds] : XCTAssertEqual failed
Test Case '-[CalcTests.CalcTests testAdds]' failed (0.001 seconds).
Test Case 'CalcTests.testLater' started at 2025-01-01 10:00:00.000
Test Case 'CalcTests.testLater' skipped (0.0 seconds)
Test Suite 'All tests' failed at 2025-01-01 10:00:00.002
◇ Test run started.
◇ Test signs() started.
✔ Test signs() passed after 0.001 seconds.
✘ Test "a name" recorded an issue at B.swift:9:5: Expectation failed: 1 == 2
✘ Test "a name" failed after 0.001 seconds with 1 issue.
➜ Test off() skipped: "later"
✘ Test known() passed after 0.001 seconds with 1 known issue.
✘ Test run with 4 tests failed after 0.002 seconds with 2 issues.
`;

Deno.test("the log of swift test gives the outcomes of XCTest and of Swift Testing", () => {
  const { cases, finished } = swiftCases(LOG);
  assert.deepEqual(cases.map(({ suite, name, outcome }) => `${suite}/${name} ${outcome}`), [
    "CalcTests/testAdds failed",
    "CalcTests/testLater skipped",
    "/signs passed",
    "/a name failed",
    "/off skipped",
    "/known expected-failure",
  ]);
  assert.match(cases[0].message + cases[3].message, /XCTAssertEqual[^]*1 == 2/);
  assert.equal(finished, true);
  assert.equal(swiftCases(LOG.slice(0, LOG.indexOf("➜"))).finished, false);
});

Deno.test("a Swift diagnostic counts once, and a dependency's warnings not at all", () => {
  const warning =
    "/p/Sources/A.swift:3:5: warning: var 'n' is not concurrency-safe [#MutableGlobalVariable]\n";
  const issues = compilerIssues(`${warning}${warning}/b/checkouts/x/B.swift:1:1: warning: old\n`);
  assert.deepEqual(issues.map(({ rule, line, warning }) => [rule, line, warning]), [[
    "MutableGlobalVariable",
    3,
    true,
  ]]);
});

Deno.test("the Swift gates block on what stand-ins for the tools report", async () => {
  using box = await Sandbox.repo({
    "Package.swift": "",
    ".swift-format": "{}",
    ".swiftlint.yml": "",
    "Sources/A.swift": "let a = 1\n",
    "Tests/T/T.swift": "class CalcTests {\n  func testAdds() {}\n}\n",
  });
  const violation = {
    file: "Sources/A.swift",
    line: 1,
    character: null,
    reason: "No",
    rule_id: "force_cast",
    severity: "Error",
  };
  const faulty = "grep -q as! Sources/A.swift";
  box.script("swift-format", "tr -s ' '");
  box.script(
    "swiftlint",
    `if ${faulty}; then echo '${JSON.stringify([violation])}'; exit 2; fi; echo []`,
  );
  box.script(
    "swift",
    `state=passed; ${faulty} && state=failed
if [ $1 = test ]; then
  echo "Test Suite 'All tests' started"
  echo "Test Case 'CalcTests.testAdds' $state (0.0 seconds)"
  echo "Test Suite 'All tests' $state"
elif [ $state = failed ]; then echo "$PWD/Sources/A.swift:1:9: error: cannot find 'b' in scope"; fi
[ $state = passed ]`,
  );
  box.write({ "Sources/A.swift": "let a =  b as! Int\n" });
  const { json } = await box.expect(1, "check", "--json");
  const found = json.gates.flatMap(({ findings }) => findings).map(({ file, line, rule }) =>
    `${file}:${line} ${rule}`
  );
  assert.deepEqual(found.sort(), [
    "Sources/A.swift:1 compile",
    "Sources/A.swift:1 force_cast",
    "Sources/A.swift:1 format",
    "Tests/T/T.swift:2 test-failure",
  ]);
});
