import { basename } from "pathe";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { listTree } from "../git/objects.ts";
import { mapFew } from "../system/slots.ts";
import { Bench } from "./bench.ts";
import { ignoredBy } from "./job.ts";
import { languagesFor, type Plan, planGates } from "./plan.ts";
import { Projects } from "./projects.ts";
import type { RingRequest } from "./request.ts";
import { Checkout } from "./site.ts";
import { isUntouchedTemplate } from "./template.ts";

import type { Language } from "./tool.ts";

const isSetting = (languages: readonly Language[], path: string) =>
  languages.some(({ markers, weakMarkers = [], tools, runners = [] }) =>
    [markers, weakMarkers, ...[...tools, ...runners].map(({ configs }) => configs ?? [])]
      .some((names) => names.includes(basename(path)))
  );

/** One pass of the gates over one tree. */
export class Ring extends Bench {
  readonly tree: string;

  projects = new Projects([], []);
  plan: Plan = { tools: [], suites: [], settled: [] };
  /** A gate sets this when it leaves work out because `request.slow` is false. */
  deferred = false;

  private constructor(readonly request: RingRequest) {
    super(request);
    this.tree = request.tree;
  }

  /** Finds the projects and plans what the change needs. Nothing runs yet. */
  static async open(request: RingRequest): Promise<Ring> {
    const ring = new Ring(request);
    const { repo, config, base, tree } = request;
    const [languages, changes, ignored] = await Promise.all([
      languagesFor(config),
      changesBetween(repo, base, tree),
      ignoredBy(config),
    ]);
    ring.changes = changes;
    const paths = changes.length > 0 ? (await listTree(repo, tree)).map(({ path }) => path) : [];
    const { head } = ring;
    const projects = ring.projects = new Projects(languages, paths.filter((p) => !ignored(p)));
    const starters = new Set(
      changes.filter(({ status, path }) =>
        status === "added" && isSetting(languages, path) &&
        isUntouchedTemplate(head.read(path) ?? "")
      ).map(({ path }) => path),
    );
    const idle = (path: string) => ignored(path) || starters.has(path);
    const touched = touchedPaths(changes).filter((path) => !idle(path));
    const settings = await mapFew(
      touched.filter((path) => isSetting(languages, path)),
      async (path) => [path, await ring.baseText(path)] as const,
    );
    const before = settings.length > 0 ? new Checkout(repo.root, repo.root, settings) : head;
    const reach = await projects.affected(touched, head, before);
    ring.plan = planGates({ config, head, before, projects, changes, reach, ignored: idle });
    return ring;
  }
}
