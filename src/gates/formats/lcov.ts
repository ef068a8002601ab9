import { lines } from "../../system/text.ts";
import type { LineCoverage } from "../tests/run.ts";

/** Line coverage from an LCOV tracefile, by path as it is written there. */
export function lcovCoverage(text: string): LineCoverage {
  const files = new Map<string, Map<number, boolean>>();
  let current = new Map<number, boolean>();
  for (const row of lines(text)) {
    if (row.startsWith("SF:")) {
      files.set(row.slice(3), current = files.get(row.slice(3)) ?? new Map());
    }
    if (!row.startsWith("DA:")) continue;
    const [line = 0, hits = 0] = row.slice(3).split(",").map(Number);
    current.set(line, current.get(line) || hits > 0);
  }
  return Object.fromEntries([...files].map(([file, hit]) => [file, {
    covered: [...hit.keys()].filter((line) => hit.get(line)),
    missed: [...hit.keys()].filter((line) => !hit.get(line)),
  }]));
}
