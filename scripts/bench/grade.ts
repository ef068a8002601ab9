/** What `factory grade` costs beyond the commands that it runs. Needs `deno task build`. */
import { DUALRING, Sandbox } from "../../src/testing/sandbox.ts";
import { item } from "../../src/testing/workbench.ts";
import { median, timed } from "./timing.ts";

const ITEMS = 200;
const LINES = 2_000_000;

export interface GradingCost {
  /** Wall time an item beyond starting the same shells from a shell loop, start-up included. */
  overheadMsPerItem: number;
  /** The whole command, for one item whose match is on the last of two million lines. */
  matchSeconds: number;
  /** The grader's peak resident memory in that run. */
  matchMegabytes: number;
}

export const GRADING_TARGETS: GradingCost = {
  overheadMsPerItem: 10,
  matchSeconds: 1,
  matchMegabytes: 200,
};

// An item's shell is the grader's child, so a last item can read its peak (on macOS, its size).
const PEAK_KB = Deno.build.os === "linux"
  ? "awk '/VmHWM/ { print $2 }' /proc/$PPID/status"
  : "ps -o rss= -p $PPID";

/** Medians of interleaved rounds. */
export async function measureGrading(rounds = 5): Promise<GradingCost> {
  const line = "tests/test_module.py::test_case_%.0f PASSED";
  using box = await Sandbox.repo({
    "many.md": Array.from({ length: ITEMS }, (_, n) => item(`echo ${n}`, `exit:0 match:"${n}"`))
      .join(""),
    "long.md": item("cat ../output", `exit:0 match:"_${LINES} PASSED"`) + item(PEAK_KB),
  });
  await box.sh(`seq -f '${line}' ${LINES} > ../output; ${DUALRING} factory grade many.md`);
  const bare = `for n in $(seq ${ITEMS}); do bash --noprofile --norc -c "echo $n"; done`;
  const [overheads, times, peaks]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    const graded = await timed(() => box.expect(0, "factory", "grade", "many.md"));
    overheads.push((graded - await timed(() => box.sh(bare))) / ITEMS);
    times.push(
      await timed(async () => {
        const { items } = (await box.expect(0, "factory", "grade", "long.md", "--json")).json;
        peaks.push(Number(items[1].output[0]) / 1024);
      }),
    );
  }
  return {
    overheadMsPerItem: median(overheads),
    matchSeconds: median(times) / 1000,
    matchMegabytes: median(peaks),
  };
}
