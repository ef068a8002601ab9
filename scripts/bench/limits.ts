import assert from "node:assert/strict";
import { which } from "../../src/system/which.ts";
import { blueprint } from "../../src/testing/reviewed.ts";
import { configWith, sample } from "../../src/testing/sample.ts";
import { DUALRING, type Sandbox } from "../../src/testing/sandbox.ts";
import { peakMemory, race, type Row, type Subject, timeOnce } from "./timing.ts";

const ROUNDS = 3;
/** Ten times the input may take ten times as long, and noise a little more. */
const LINEAR = 12;
const REFUSAL = { ms: 2000, megabytes: 512 };

const times = <T>(count: number, make: (at: number) => T) =>
  Array.from({ length: count }, (_, at) => make(at));

const reporting = (box: Sandbox, format: string, command: string) =>
  box.commit({
    "dualring.jsonc": configWith({ gates: { custom: [{ name: "big", command, format }] } }),
  });

/** A check whose one gate prints a file, on the changed side only. */
async function checkOf(
  box: Sandbox,
  format: string,
  size: number,
  report: string,
): Promise<Subject> {
  const file = `${box.folder}/${format}-${size}`;
  const none = format === "sarif" ? '{"runs":[]}' : "<testsuite/>";
  await reporting(box, format, `if grep -q two a.txt; then cat "$REPORT"; else echo '${none}'; fi`);
  box.write({ [file]: report });
  return {
    argv: ["env", `REPORT=${file}`, DUALRING, "check", "--fresh"],
    before: () => box.write({ "a.txt": "two\n" }),
    prints: new RegExp(`${size} blockers`),
    status: 1,
  };
}

type Sized = (box: Sandbox, size: number) => Subject | Promise<Subject>;

/** Each input with its usual size at the large end. */
const GROWING: [what: string, usual: number, make: Sized][] = [
  ["Hook payload, 1 MB", 2 ** 20, (box, size) => ({
    argv: [DUALRING, "hook", "claude"],
    stdin: JSON.stringify({
      cwd: box.root,
      hook_event_name: "PreToolUse",
      tool_name: "Write",
      tool_input: { file_path: box.path("dualring.jsonc"), content: "x\n".repeat(size / 2) },
    }),
    prints: /"deny"/,
  })],
  ["Blueprint, 200 criteria", 200, (box, size) => {
    const criteria = times(
      size,
      (at) => `- AC-${at + 2}: Given ${at}, when read, then it shows.\n`,
    );
    const file = `${box.folder}/lint.json`;
    box.write({ [box.path(`${size}.blueprint.md`)]: blueprint() + criteria.join("") });
    return {
      argv: [
        "sh",
        "-c",
        `dualring blueprint lint --json ${size}.blueprint.md > ${file}; test $? -lt 2`,
      ],
    };
  }],
  ["SARIF report, 1,000 results", 1000, (box, size) => {
    const results = times(size, (at) => ({ level: "error", message: { text: `fault ${at}` } }));
    return checkOf(box, "sarif", size, JSON.stringify({ runs: [{ results }] }));
  }],
  ["JUnit report, 1,000 failures", 1000, (box, size) => {
    const cases = times(size, (at) => `<testcase name="t${at}"><failure>no</failure></testcase>`);
    return checkOf(box, "junit", size, `<testsuite>${cases.join("\n")}</testsuite>`);
  }],
];

/** A gigabyte that takes no room on the disk. */
function huge(box: Sandbox, name: string): void {
  box.write({ [name]: "" });
  Deno.truncateSync(box.path(name), 2 ** 30);
}

async function gateThat(box: Sandbox, command: string, prints: RegExp): Promise<Subject> {
  await reporting(box, "sarif", command);
  box.write({ "a.txt": "two\n" });
  return { argv: [DUALRING, "check"], status: 3, prints };
}

const EXCESSIVE: Record<string, (box: Sandbox) => Subject | Promise<Subject>> = {
  "An endless hook payload": () => (
    { argv: ["sh", "-c", "yes | dualring hook claude"], prints: /over 128 MB/ }
  ),
  "A config of 1 GB": (box) => {
    huge(box, "dualring.jsonc");
    return { argv: [DUALRING, "gate", "list"], status: 2, prints: /over the limit/ };
  },
  "A blueprint of 1 GB": (box) => {
    huge(box, "t.blueprint.md");
    return { argv: [DUALRING, "blueprint", "lint", "t.blueprint.md"], status: 2, prints: /limit/ };
  },
  "A report of 1 GB": (box) =>
    gateThat(box, "dd of={report} bs=1048576 seek=1024 count=0", /limit/),
  "A gate that prints for ever": (box) => gateThat(box, "yes", /more than the limit/),
};

/** How time grows with each kind of input, and what it costs to refuse one past its limit. */
export async function measureLimits(): Promise<Row[]> {
  const python = which("python3") ?? assert.fail("python3 is needed to measure memory");
  const rows: Row[] = [];
  for (const [what, size, make] of GROWING) {
    using box = await sample();
    const subjects = { usual: await make(box, size), large: await make(box, size * 10) };
    const { usual, large } = await race(box, subjects, ROUNDS);
    rows.push({ what: `${what}: ten times that`, value: large / usual, unit: "×", goal: LINEAR });
  }
  for (const [what, make] of Object.entries(EXCESSIVE)) {
    using box = await sample();
    const subject = await make(box);
    const value = await peakMemory(box, python, subject);
    rows.push(
      { what: `${what}: refused in`, value: await timeOnce(box, subject), goal: REFUSAL.ms },
      { what: `${what}: memory`, value, unit: "MB", goal: REFUSAL.megabytes },
    );
  }
  return rows;
}
