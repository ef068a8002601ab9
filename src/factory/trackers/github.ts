import { userGit } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { couldNotRun } from "../../system/errors.ts";
import { describeEnding, run } from "../../system/process.ts";
import { clip } from "../../system/text.ts";
import { factoryBranch } from "../layout.ts";
import {
  type Board,
  type Issue,
  MAX_COMMENT_CHARACTERS,
  type NewIssue,
  type Tracker,
  type Update,
} from "./tracker.ts";

const OLDEST_GH = [2, 94] as const;
const TIMEOUT_MS = 120_000;
const REMOTE_URL =
  /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([\w.-]{2,})(?::\d+\/|[:/])([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/;

const ISSUE =
  "number title state body author { login } blockedBy(first: 100) { nodes { number state repository { nameWithOwner } } }";

// `gh issue view` stops at 100 sub-issues, and `gh issue list` reads the whole repository.
const BOARD = `query Board($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) { issue(number: $number) { ${ISSUE}
    subIssues(first: 100, after: $endCursor) {
      nodes { ${ISSUE} repository { nameWithOwner } } pageInfo { hasNextPage endCursor }
    }
  } }
}`;

const RECENT = `query Recent($owner: String!, $name: String!, $author: String!) {
  repository(owner: $owner, name: $name) {
    issues(first: 20, states: OPEN, filterBy: { createdBy: $author },
      orderBy: { field: CREATED_AT, direction: DESC }) { nodes { number body } }
  }
}`;

interface Placed {
  repository: { nameWithOwner: string };
}

interface Node extends Omit<Issue, "author" | "blockedBy">, Placed {
  author: { login: string } | null;
  blockedBy: { nodes: (Pick<Issue, "number" | "state"> & Placed)[] };
  subIssues: { nodes: Node[] };
}

/** Issues on GitHub, through `gh`, with its own parent and blocked-by edges. */
export class GitHubTracker implements Tracker {
  readonly spacingMs = 60_000;
  #place: { host: string; owner: string; name: string } | undefined;

  constructor(
    private readonly home: Repo,
    private readonly run: string,
    private readonly remote: string,
  ) {}

  /** Always the remote that the run pushes to: left alone, gh would prefer a fork's upstream. */
  async #where() {
    if (this.#place) return this.#place;
    const url = await userGit(this.home.root).maybe(["remote", "get-url", "--", this.remote]);
    const [, host, owner, name] = REMOTE_URL.exec(url ?? "") ?? [];
    if (host && owner && name) return this.#place = { host, owner, name };
    throw couldNotRun(
      `The remote ${this.remote} is ${url ? "not a GitHub repository" : "missing"}`,
      "add a GitHub remote, or set `factory.tracker` to markdown",
    );
  }

  async #gh(args: string[], stdin?: string): Promise<string> {
    const { host, owner, name } = await this.#where();
    const env = { GH_HOST: host, GH_REPO: `${host}/${owner}/${name}`, GH_PROMPT_DISABLED: "1" };
    const plain = { NO_COLOR: "1", GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
    const options = { cwd: this.home.root, env: { ...env, ...plain }, timeoutMs: TIMEOUT_MS };
    const result = await run(["gh", ...args], { ...options, stdin });
    if (result.code === 0) return result.stdout.trim();
    throw couldNotRun(
      `gh ${args.slice(0, 2).join(" ")} ${describeEnding(result)}`,
      result.ended === "not-started"
        ? `install gh ${OLDEST_GH.join(".")} or later`
        : "gh auth status",
    );
  }

  /** The `repository` of each page of a query's answer. */
  async #query<Page>(query: string, ...flags: string[]): Promise<Page[]> {
    const { owner, name } = await this.#where();
    const variables = [`query=${query}`, `owner=${owner}`, `name=${name}`].flatMap((
      v,
    ) => ["-f", v]);
    const pages = JSON.parse(await this.#gh(["api", "graphql", ...variables, ...flags]));
    return [pages].flat().map((page) => page.data.repository);
  }

  async preflight(): Promise<string> {
    const version = await this.#gh(["--version"]);
    const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
    if (major < OLDEST_GH[0] || (major === OLDEST_GH[0] && minor < OLDEST_GH[1])) {
      const needed = `install gh ${OLDEST_GH.join(".")} or later`;
      throw couldNotRun(`gh ${major}.${minor} cannot link sub-issues`, needed);
    }
    await this.#gh(["auth", "status", "--active", "--hostname", (await this.#where()).host]);
    const viewer = ["-f", "query=query Viewer { viewer { login } }", "--jq", ".data.viewer.login"];
    return await this.#gh(["api", "graphql", ...viewer]);
  }

  async find(body: string, author: string): Promise<number | undefined> {
    const [page] = await this.#query<{ issues: { nodes: Node[] } }>(
      RECENT,
      "-f",
      `author=${author}`,
    );
    return page?.issues.nodes.find((node) => node.body.trim() === body)?.number;
  }

  async create({ title, body, parent, blockedBy }: NewIssue): Promise<number> {
    const url = await this.#gh([
      ...["issue", "create", `--title=${title}`, "--body-file", "-"],
      ...parent ? ["--parent", `${parent}`] : [],
      ...blockedBy.length > 0 ? ["--blocked-by", blockedBy.join()] : [],
    ], body);
    const number = Number(/\/(\d+)$/.exec(url)?.[1]);
    if (number) return number;
    throw couldNotRun(`gh issue create printed no issue: ${url}`);
  }

  async read(tracking: number): Promise<Board> {
    const { owner, name } = await this.#where();
    const flags = ["-F", `number=${tracking}`, "--paginate", "--slurp"];
    const pages = (await this.#query<{ issue: Node }>(BOARD, ...flags)).map((page) => page.issue);
    const isHere = ({ repository }: Placed) =>
      repository.nameWithOwner.toLowerCase() === `${owner}/${name}`.toLowerCase();
    const issueOf = ({ number, title, state, body, author, blockedBy }: Node): Issue => ({
      number,
      title,
      state,
      body,
      author: author?.login ?? "",
      // Another repository's number must never be taken for one of ours.
      blockedBy: blockedBy.nodes.map((node) => (
        { number: isHere(node) ? node.number : -node.number, open: node.state === "OPEN" }
      )),
    });
    if (!pages[0]) throw couldNotRun(`${owner}/${name} has no issue ${tracking}`);
    const children = pages.flatMap((page) => page.subIssues.nodes).filter(isHere).map(issueOf);
    return { tracking: issueOf(pages[0]), children: children.sort((a, b) => a.number - b.number) };
  }

  async apply(updates: readonly Update[]): Promise<void> {
    for (const [issue, own] of Map.groupBy(updates, (update) => `${update.issue}`)) {
      const body = own.findLast((update) => update.body)?.body;
      const close = own.findLast((update) => update.close)?.close;
      const claim = !close && own.some((update) => update.claim);
      const comment = own.flatMap((update) => update.comment ?? []).join("\n\n");
      if (body) await this.#gh(["issue", "edit", issue, "--body-file", "-"], body);
      if (claim) await this.#gh(["issue", "edit", issue, "--add-assignee", "@me"]);
      if (comment) {
        const text = clip(comment, MAX_COMMENT_CHARACTERS);
        await this.#gh(["issue", "comment", issue, "--body-file", "-"], text);
      }
      if (close) await this.#gh(["issue", "close", issue, "--reason", close]);
    }
  }

  async comments(issue: number, author: string): Promise<string[]> {
    const { comments }: { comments: Node[] } = JSON.parse(
      await this.#gh(["issue", "view", `${issue}`, "--json", "comments"]),
    );
    return comments.filter((comment) => comment.author?.login === author).map(({ body }) => body);
  }

  async deliver({ title, body, base }: Parameters<Tracker["deliver"]>[0]): Promise<string> {
    const head = ["--head", factoryBranch(this.run)];
    const listed: { url: string; isCrossRepository: boolean }[] = JSON.parse(
      await this.#gh(["pr", "list", ...head, "--json", "url,isCrossRepository"]),
    );
    return listed.find((pull) => !pull.isCrossRepository)?.url ?? await this.#gh(
      [
        "pr",
        "create",
        ...head,
        ...base ? ["--base", base] : [],
        `--title=${title}`,
        "--body-file",
        "-",
      ],
      clip(body, MAX_COMMENT_CHARACTERS),
    );
  }
}
