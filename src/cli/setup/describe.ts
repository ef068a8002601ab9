import { dirname } from "pathe";
import type { Changes } from "../../arm/changes.ts";
import type { Check } from "../../arm/schema.ts";
import { oneLine, plural } from "../../system/text.ts";

const LABELS = { ok: "ok  ", warn: "warn", fail: "FAIL" };

export const describeChecks = (checks: readonly Check[]): string =>
  checks.flatMap(({ name, status, detail, fix }) => [
    `${LABELS[status]}  ${oneLine(name)}: ${oneLine(detail, 600)}`,
    ...fix ? [`      fix: ${oneLine(fix, 600)}`] : [],
  ]).join("\n");

/** Skills, roles and templates come in dozens, and read better as their folder. */
const groupOf = (path: string) =>
  /^(\.\w+\/(skills|agents)|.*\/_templates)\//.exec(path)?.[1] ?? `${dirname(path)}\0${path}`;

export function describeChanges(changes: Changes): string[] {
  const groups = Map.groupBy(changes.list(), ({ action, path }) => `${action} ${groupOf(path)}`);
  return [
    ...[...groups].map(([group, [first, ...more]]) =>
      more.length > 0
        ? `${group}/ (${plural(more.length + 1, "file")})`
        : `${first?.action} ${first?.path}`
    ),
    ...changes.kept.map(({ path, why }) => `keep   ${path}: ${why}`),
  ].map((line) => `  ${line.replace(/\n/g, " ")}`);
}
