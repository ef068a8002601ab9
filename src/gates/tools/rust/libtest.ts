import type { TestOutcome } from "../../tests/run.ts";

export interface LibtestCase {
  name: string;
  outcome: TestOutcome;
  message?: string | undefined;
}

/** What one test binary, or one crate's doc tests, printed. */
export interface BinaryRun {
  /** The executable's path, or for doc tests the crate's name. */
  binary: string;
  doc: boolean;
  tests: LibtestCase[];
  /** It announced tests. One with a harness of its own need not. */
  announced: boolean;
  /** It printed its totals, and they agree with the tests that were seen. */
  finished: boolean;
  failed: boolean;
  output: string;
}

const HEADING = /^ {3,5}(?:Running .* \((.+)\)|Doc-tests (\S+))\r?\n/m;
const RESULT =
  /test (\S+|.+? - .*?\(line \d+\))(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ignored(?:, (.*))?)?/g;
const TOTALS = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;/gm;

/**
 * A child process can print between a test's name and its result, so the result comes from the
 * list of failures at the end, and is checked against the totals.
 */
export function libtestRun(output: string): Pick<BinaryRun, "tests" | "announced" | "finished"> {
  const totals = [...output.matchAll(TOTALS)].map((row) => row.slice(1).map(Number));
  const failures = new Set(
    [...output.matchAll(/^failures:\n((?: {4}.+\n)+)\ntest result:/gm)]
      .flatMap(([, names = ""]) => names.split("\n").map((name) => name.trim())),
  );
  const messages = new Map(
    output.split(/^---- (?=.+ stdout ----$)/m).slice(1).map((block) => {
      const [name, text = ""] = block.split(" stdout ----\n", 2);
      const cause = text.split(/^(?:stack backtrace:|note: run with `RUST_BACK|failures:$)/m, 1)[0];
      return [name, cause?.replace(/^(thread '.*') \(\d+\)/gm, "$1")];
    }),
  );
  // What failing tests printed may look like results.
  const listing = output.replace(/^failures:\n\n---- [^]*?^test result: FAILED/gm, "");
  const seen = new Map<string, LibtestCase>();
  for (const row of listing.split("\n").map((row) => row.slice(-2000))) {
    for (const [, name = "", ignored, why] of row.includes(" ... ") ? row.matchAll(RESULT) : []) {
      const failed = failures.has(name) || row.endsWith("... FAILED");
      if (totals.length === 0 && !failed && !ignored && !row.endsWith("ok")) continue;
      const outcome = failed ? "failed" : ignored ? "skipped" : "passed";
      seen.set(name, { name, outcome, message: why ?? messages.get(name) });
    }
  }
  const announced = [...output.matchAll(/^running (\d+) tests?$/gm)].map(([, count]) =>
    Number(count)
  );
  const started = announced.length;
  const counted = totals.flat().reduce((sum, count) => sum + count, 0);
  return {
    tests: [...seen.values()],
    announced: started > 0,
    // A test that starts its own binary again adds a run, and repeats names.
    finished: started > 0 && totals.length >= started &&
      (started > 1 ? seen.size <= counted : seen.size === counted && counted === announced[0]),
  };
}

/** The runs in the output of `cargo test`, with both of its streams in order. */
export function binaryRuns(merged: string): BinaryRun[] {
  const parts: (string | undefined)[] = merged.split(HEADING).slice(1);
  const runs: BinaryRun[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [executable, crate, output = ""] = parts.slice(at, at + 3);
    runs.push({
      ...libtestRun(output),
      binary: executable ?? crate ?? "",
      doc: crate !== undefined,
      failed: /^error: (doc)?test failed, to rerun/m.test(output),
      output,
    });
  }
  return runs;
}
