import { touchedPaths } from "../../git/diff.ts";
import { foldersUp, inFolder } from "../site.ts";
import type { Suite } from "../tests/suite.ts";
import { blueprintsOf } from "./blueprints.ts";

export interface Floor {
  percent: number;
  /** The file that sets it. */
  source: string;
}

const PERCENT = String.raw`["']?(\d{1,3}(?:\.\d+)?)`;
const after = (lead: string) => new RegExp(lead + PERCENT);
const scriptConfigs = (...stems: string[]) =>
  stems.flatMap((stem) =>
    ["ts", "js", "mts", "mjs", "cjs", "json"].map((end) => `${stem}.config.${end}`)
  );

export const COVERAGE_PY = ["pyproject.toml", ".coveragerc", "setup.cfg", "tox.ini", "pytest.ini"];

/** Where projects state a floor on line coverage. A `scale` of 100 is for a ratio. */
const STATED: { language?: string; files: string[]; pattern: RegExp; scale?: number }[] = [
  {
    language: "Python",
    files: COVERAGE_PY,
    pattern: after(String.raw`(?:\n[ \t]*fail_under\s*[=:]\s*|--cov-fail-under["',=\s]+)`),
  },
  {
    language: "JavaScript",
    files: ["package.json", "deno.json", "deno.jsonc", ...scriptConfigs("jest", "vitest", "vite")],
    pattern: after(
      String
        .raw`(?:(?:coverageThreshold|thresholds)\b[^}]{0,300}?\b(?:lines|statements)["']?\s*:\s*|--(?:test-coverage-)?lines[= ])`,
    ),
  },
  {
    language: "JavaScript",
    files: [".nycrc", ".nycrc.json", ".c8rc", ".c8rc.json"],
    pattern: after(String.raw`"lines"\s*:\s*`),
  },
  {
    language: "Go",
    files: [".testcoverage.yml", ".testcoverage.yaml"],
    pattern: after(String.raw`\n[ \t]+total:\s*`),
  },
  {
    language: "Rust",
    files: ["tarpaulin.toml", ".tarpaulin.toml", ".cargo/config.toml", "Makefile", "justfile"],
    pattern: after(String.raw`fail-under(?:-lines)?[=\s]+`),
  },
  {
    language: "Java",
    files: ["pom.xml"],
    pattern: after(
      String.raw`<counter>(?:LINE|INSTRUCTION)</counter>\s*<value>COVEREDRATIO</value>\s*<minimum>`,
    ),
    scale: 100,
  },
  {
    language: "Java",
    files: ["build.gradle", "build.gradle.kts"],
    pattern: after(String.raw`violationRules\b(?:(?!BRANCH)[^]){0,300}?minimum\s*=\s*`),
    scale: 100,
  },
  {
    files: ["codecov.yml", ".codecov.yml", ".github/codecov.yml"],
    pattern: after(String.raw`\bpatch:\s+default:\s+(?![^]*informational: true)target:\s*`),
  },
];

/** The floor that a file of the given name states, if any. */
export function floorIn(name: string, text: string, language: string): number | undefined {
  const said = `\n${text.replace(/^[ \t]*(#|\/\/).*/gm, "")}`;
  return rowsFor(language).filter(({ files }) => files.includes(name)).map(
    ({ pattern, scale = 1 }) => {
      const stated = Number(pattern.exec(said)?.[1]);
      return stated <= 1 ? Math.round(stated * scale * 100) / 100 : stated;
    },
  ).find((percent) => percent <= 100);
}

const rowsFor = (language: string) =>
  STATED.filter((row) => (row.language ?? language) === language);

/** The highest floor that the blueprint or the project sets. Lowering one takes no effect yet. */
export async function floorOf({ ring, job, language }: Suite): Promise<Floor | undefined> {
  const floors = (await blueprintsOf(ring)).flatMap(({ path, blueprint: { coverageFloor } }) =>
    coverageFloor ? { percent: coverageFloor, source: path } : []
  );
  const own = ring.config.integrity.coverageFloor;
  if (own !== undefined) floors.push({ percent: own, source: "dualring.jsonc" });
  const changed = new Set(touchedPaths(ring.changes));
  for (
    const name of own === undefined ? rowsFor(language.name).flatMap(({ files }) => files) : []
  ) {
    for (const source of foldersUp(job.dir).map((dir) => inFolder(dir, name))) {
      const text = changed.has(source) ? await ring.baseText(source) : ring.head.read(source);
      const percent = text && floorIn(name, text, language.name);
      if (percent) floors.push({ percent, source });
    }
  }
  return floors.filter(({ percent }) => percent > 0).sort((a, b) => b.percent - a.percent)[0];
}
