import { basename, dirname, join } from "pathe";
import { couldNotRun } from "../../../system/errors.ts";
import { writeAtomic } from "../../../system/files.ts";
import { lines, pathArgument } from "../../../system/text.ts";
import { noReport } from "../../call.ts";
import { jsonReport } from "../../formats/json.ts";
import { canBeProject } from "../../job.ts";
import { folderOf, foldersUp, inFolder } from "../../site.ts";
import type { Call, Issue } from "../../tool.ts";
import { belowHigh, vulnerability } from "./vulnerability.ts";

/** For each changed manifest the nearest lockfile, which says what is really installed. */
function lockedBy(call: Call, manifest: string, locks: readonly string[]): string[] {
  const found = call.files.filter((file) => canBeProject(folderOf(file))).map((file) =>
    basename(file) !== manifest ? file : foldersUp(folderOf(file))
      .flatMap((folder) => locks.map((name) => inFolder(folder, name)))
      .find((path) => call.read(path) !== undefined) ?? file
  );
  return [...new Set(found)];
}

interface NpmReport {
  vulnerabilities: Record<string, {
    via: (string | { name: string; title: string; url: string; severity: string })[];
    fixAvailable: unknown;
  }>;
}

export async function auditNpm(call: Call): Promise<Issue[]> {
  const issues: Issue[] = [];
  for (const file of lockedBy(call, "package.json", ["npm-shrinkwrap.json", "package-lock.json"])) {
    if (basename(file) === "package.json") {
      if (!/dependencies"/i.test(call.read(file) ?? "")) continue;
      throw couldNotRun(
        `npm audit needs a package-lock.json for ${file}`,
        "run npm install --package-lock-only; for pnpm or yarn, add their audit under gates.custom",
      );
    }
    const output = await call.exec([
      ...["audit", "--json", "--package-lock-only", "--no-update-notifier"],
      `--prefix=${join(call.cwd, dirname(file))}`,
    ]);
    if (!output.stdout.includes('"auditReportVersion"')) throw noReport("npm audit", output);
    for (const { via } of Object.values(jsonReport<NpmReport>(output.stdout).vulnerabilities)) {
      // A name stands for a package that is only affected through another.
      for (const { name, title, url, severity } of via.filter((one) => typeof one !== "string")) {
        issues.push(
          vulnerability({ file, id: basename(url), name, title, minor: belowHigh(severity) }),
        );
      }
    }
  }
  return [...new Map(issues.map((issue) => [issue.file + issue.message, issue])).values()];
}

interface Pinned {
  name: string;
  version?: string;
  source?: { registry?: string; type?: string };
}

/** A lockfile's published packages as lists of pins. One list may name a package only once. */
export async function pinsIn(file: string, text: string): Promise<string[][]> {
  let packages: Pinned[];
  if (basename(file) === "Pipfile.lock") {
    const { default: main, develop } = JSON.parse(text);
    packages = Object.entries<Pinned>({ ...develop, ...main })
      .map(([name, { version = "" }]) => ({ name, version: version.replace("==", "") }));
  } else {
    const lock = (await import("smol-toml")).parse(text);
    packages = (lock.package ?? lock.packages ?? []) as unknown as Pinned[];
  }
  const published = packages.filter(({ version, source }) =>
    version && (!source || source.registry || source.type === "legacy")
  );
  const lists: string[][] = [];
  for (const versions of Map.groupBy(published, ({ name }) => name).values()) {
    versions.forEach(({ name, version }, at) => (lists[at] ??= []).push(`${name}==${version}`));
  }
  return lists;
}

/** The arguments of each run of pip-audit that one file needs. */
async function pipRuns(call: Call, file: string): Promise<string[][]> {
  const text = call.read(file) ?? "";
  const resolved = ["--no-deps", "--disable-pip"];
  if (basename(file) === "pyproject.toml") {
    return /^dependencies\s*=/m.test(text) ? [[join(call.cwd, dirname(file))]] : [];
  }
  if (file.endsWith(".txt")) {
    const compiled = /# via|--hash=/.test(text) && !lines(text).some((row) => /^-e /.test(row));
    return [[...compiled ? resolved : [], "--requirement", pathArgument(file)]];
  }
  return (await pinsIn(file, text)).map((pins, at) => {
    const path = join(call.temp, `pins-${at}.txt`);
    writeAtomic(path, pins.join("\n"));
    return [...resolved, "--requirement", path];
  });
}

interface PipReport {
  dependencies: { name: string; vulns?: { id: string; fix_versions: string[] }[] }[];
}

export async function auditPip(call: Call): Promise<Issue[]> {
  const issues: Issue[] = [];
  const locks = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"];
  for (const file of lockedBy(call, "pyproject.toml", locks)) {
    for (const args of await pipRuns(call, file)) {
      const output = await call.exec([
        "--format=json",
        "--progress-spinner=off",
        "--desc=off",
        ...args,
      ]);
      if (!output.stdout.includes('"dependencies"')) throw noReport("pip-audit", output);
      for (const { name, vulns = [] } of jsonReport<PipReport>(output.stdout).dependencies) {
        issues.push(
          ...vulns.map(({ id, fix_versions }) =>
            vulnerability({ file, id, name, fixed: fix_versions.join(" or ") })
          ),
        );
      }
    }
  }
  return issues;
}
