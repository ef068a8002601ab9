import type { GateResult } from "../findings/schema.ts";
import { mapFew } from "../system/slots.ts";
import { judgeIssues } from "./baseline.ts";
import { Bench } from "./bench.ts";
import { unanswered } from "./examine.ts";
import { ignoredAmong } from "./exempt.ts";
import type { Examined, Trail } from "./fast.ts";
import { withOrigins } from "./origins.ts";
import type { FastRequest } from "./request.ts";

/** The result of each tool that found something after an edit, by its place in `examined`. */
export async function judgeEdit(
  request: FastRequest,
  examined: readonly Examined[],
  timeoutSeconds: number,
  trail: Trail | undefined,
): Promise<(GateResult | undefined)[]> {
  const bench = new Bench({
    repo: request.repo,
    config: request.config,
    base: await request.base(),
  });
  bench.timeoutSeconds = timeoutSeconds;
  try {
    const files = [...new Set(examined.flatMap(({ job, issues }) => issues[0] ? job.files : []))];
    const texts = await mapFew(files, (file) => bench.baseText(file));
    const added = files.filter((_, at) => texts[at] === undefined);
    const ignored = new Set(await ignoredAmong(bench, added));
    bench.changes = added.length > ignored.size
      ? await withOrigins(bench, files.filter((file) => !ignored.has(file)), trail)
      : files.filter((path) => !ignored.has(path))
        .map((path) => ({ status: "modified", path, oldPath: path, regular: true }));
    return await Promise.all(examined.map(async ({ job, issues }) => {
      const gated = issues.filter(({ file }) => !ignored.has(file));
      if (gated.length === 0 || job.files.every((file) => ignored.has(file))) return undefined;
      return await judgeIssues(bench, job, gated).catch((error) => unanswered(job.gate, error));
    }));
  } finally {
    await bench.close();
  }
}
