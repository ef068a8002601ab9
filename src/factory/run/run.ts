import { dirname, join } from "pathe";
import type { FactoryConfig } from "../../config/sections/factory.ts";
import type { Repo } from "../../git/repo.ts";
import { couldNotRun } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import type { Journal } from "../../system/journal.ts";
import { type BuilderHosts, type Route, toolReaderOf } from "../agents.ts";
import type { Workshop } from "../jobs/agent.ts";
import { Watchdog } from "../jobs/watchdog.ts";
import { factoryBranch, hiddenFolder, reportsFolder, runFolder } from "../layout.ts";
import { factoryConfig, resolveRole } from "../routing.ts";
import { GitHubTracker } from "../trackers/github.ts";
import { MarkdownTracker } from "../trackers/markdown.ts";
import type { Tracker } from "../trackers/tracker.ts";
import type { Intake, IssueState, RunEvent, RunState } from "./state.ts";
import { chooseRun, journalOf } from "./store.ts";

export const trackerFor = (
  home: Repo,
  run: string,
  kind: Intake["tracker"],
  config: FactoryConfig,
): Tracker =>
  kind === "github" ? new GitHubTracker(home, run, config.remote) : new MarkdownTracker(home, run);

export const watchdogFor = ({ config, hosts }: Workshop): Watchdog =>
  new Watchdog(
    { stallSeconds: config.stallMinutes * 60, heartbeatStaleSeconds: 90, reportGraceSeconds: 120 },
    toolReaderOf(hosts),
  );

/** One run, with all that its steps need. */
export class Run implements Workshop {
  readonly journal: Journal<RunEvent, RunState>;
  readonly intake: Intake & { created: string };
  readonly tracker: Tracker;
  readonly branch: string;
  /** Tells whoever watches what is happening. */
  say: (text: string) => void = () => {};

  constructor(
    readonly home: Repo,
    readonly name: string,
    readonly config: FactoryConfig,
    readonly hosts: BuilderHosts,
  ) {
    this.journal = journalOf(home, name);
    const { intake } = this.state;
    if (!intake) throw couldNotRun(`The run ${name} has not been started`);
    this.intake = intake;
    this.tracker = trackerFor(home, name, intake.tracker, config);
    this.branch = factoryBranch(name);
  }

  static async open(home: Repo, name: string | undefined, hosts: BuilderHosts): Promise<Run> {
    return new Run(home, chooseRun(home, name), await factoryConfig(home), hosts);
  }

  /** Read anew each time, since another command may have ruled in the meantime. */
  get state(): RunState {
    return this.journal.read();
  }

  record(...events: RunEvent[]): RunState {
    return this.journal.append(...events);
  }

  get fast(): boolean {
    return this.intake.lane === "architect-fast";
  }

  /** The remote that the factory branch is kept on, if any. */
  get pushTo(): string | undefined {
    const { config, intake } = this;
    const needed = config.push || intake.tracker === "github" || intake.runner === "actions";
    return needed ? config.remote : undefined;
  }

  /** A file among the run's drafts and records, in the user's checkout. */
  file(name: string): string {
    return join(hiddenFolder(this.home.root, runFolder(this.name)), name);
  }

  /** A file among its reports, evidence and rulings. */
  jobFile(name: string): string {
    return join(hiddenFolder(this.home.root, reportsFolder(this.name)), name);
  }

  /** What a role stands for in this run, after any substitution. */
  route(role: string): Route {
    return this.state.routes.find((pinned) => pinned.role === role)?.route ??
      resolveRole(role, this.config, this.hosts);
  }

  /** An issue's builder: by its class, and the same for every attempt, whatever failed. */
  routeFor({ attempts, taskClass }: IssueState): Route {
    const classes = new Map(Object.entries(this.config.when ?? {}));
    return attempts[0]?.route ?? this.route(classes.get(taskClass) ?? this.intake.builders);
  }

  /** The STOP file that halts this run, if one exists. */
  stopFile(): { which: string; path: string } | undefined {
    const { root, git } = this.home;
    return [
      { which: "run-checkout", path: join(root, "docs/STOP") },
      { which: "primary-checkout", path: join(git ? dirname(git.common) : root, "docs/STOP") },
      { which: "run-stop", path: join(root, runFolder(this.name), "STOP") },
    ].find(({ path }) => exists(path));
  }
}
