import { fields, OWN_IDENTITY, userGit } from "../../git/git.ts";
import { listTree, readFromTree } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { badInput, couldNotRun } from "../../system/errors.ts";
import { commitOn, requireBranch } from "../branch.ts";
import { factoryBranch, issuesFolder } from "../layout.ts";
import { type IssueFile, parseIssueFile, renderIssueFile, updated } from "./issue-file.ts";
import type { Board, Issue, NewIssue, Tracker, Update } from "./tracker.ts";

type Filed = IssueFile & { path: string };

/** Issues as files on the factory branch. Every change is a commit there. */
export class MarkdownTracker implements Tracker {
  readonly spacingMs = 0;
  readonly #branch: string;
  readonly #folder: string;
  /** By blob, so that only files that changed are read again. */
  readonly #parsed = new Map<string, IssueFile>();

  constructor(private readonly home: Repo, run: string) {
    this.#branch = factoryBranch(run);
    this.#folder = issuesFolder(run);
  }

  async #files(head?: string): Promise<Filed[]> {
    head ??= await requireBranch(this.home, this.#branch);
    const files = new Map<number, Filed>();
    for (const { path, id } of await listTree(this.home, head, [this.#folder])) {
      if (!/^\d+[^/]*\.md$/i.test(path.slice(this.#folder.length + 1))) continue;
      const issue = this.#parsed.get(id) ??
        parseIssueFile(await readFromTree(this.home, head, path) ?? "", path);
      this.#parsed.set(id, issue);
      const twin = files.get(issue.number);
      if (twin) throw badInput(`${twin.path} and ${path} are both issue ${issue.number}`);
      files.set(issue.number, { ...issue, path });
    }
    return [...files.values()].sort((a, b) => a.number - b.number);
  }

  /** A file's author is the author of the commit that added it. */
  async #authors(): Promise<Map<string, string>> {
    const log = await userGit(this.home.root)([
      ...["log", "-z", "--reverse", "--no-renames", "--diff-filter=A", "--name-only"],
      ...["--no-show-signature", "--format=%x01%ae", `refs/heads/${this.#branch}`],
      ...["--", this.#folder],
    ]);
    return new Map(
      log.split("\x01").flatMap((commit) => {
        const [author = "", ...paths] = fields(commit);
        return paths.map((path) => [path.trim(), author] as const);
      }),
    );
  }

  async preflight(): Promise<string> {
    const identity = await userGit(this.home.root).maybe(["var", "GIT_AUTHOR_IDENT"]);
    return /<(.*)>/.exec(identity ?? "")?.[1] ?? OWN_IDENTITY.GIT_AUTHOR_EMAIL;
  }

  async find(body: string): Promise<number | undefined> {
    return (await this.#files()).find((one) => one.state === "OPEN" && one.body === body)?.number;
  }

  async create(issue: NewIssue): Promise<number> {
    let number = 0;
    await commitOn(this.home, this.#branch, `File the issue ${issue.slug}`, async (head) => {
      number = ((await this.#files(head)).at(-1)?.number ?? 0) + 1;
      const path = `${this.#folder}/${`${number}`.padStart(3, "0")}-${issue.slug}.md`;
      const { parent } = issue;
      return { [path]: renderIssueFile({ ...issue, parent, number, state: "OPEN", comments: [] }) };
    });
    return number;
  }

  async read(tracking: number): Promise<Board> {
    const [files, authors] = await Promise.all([this.#files(), this.#authors()]);
    const closed = new Set(files.filter(({ state }) => state === "CLOSED").map((f) => f.number));
    const issueOf = ({ number, title, state, body, path, blockedBy }: Filed): Issue => ({
      number,
      title,
      state,
      body,
      author: authors.get(path) ?? "",
      blockedBy: blockedBy.map((blocker) => ({ number: blocker, open: !closed.has(blocker) })),
    });
    const own = files.find(({ number }) => number === tracking);
    if (!own) throw couldNotRun(`${this.#folder} on ${this.#branch} has no issue ${tracking}`);
    const children = files.filter(({ parent }) => parent === tracking).map(issueOf);
    return { tracking: issueOf(own), children };
  }

  async apply(updates: readonly Update[]): Promise<void> {
    await commitOn(this.home, this.#branch, "Update the issues", async (head) => {
      const touched = (await this.#files(head)).flatMap((file) => {
        const own = updates.filter(({ issue }) => issue === file.number);
        const after = own.reduce<IssueFile>((was, one) => updated(was, one, new Date()), file);
        return own.length > 0 ? [[file.path, renderIssueFile(after)]] : [];
      });
      return Object.fromEntries(touched);
    });
  }

  async comments(issue: number): Promise<string[]> {
    const { comments = [] } = (await this.#files()).find(({ number }) => number === issue) ?? {};
    return comments.filter((comment) => !/^\S+ \[(orchestrator|builder-mirror)\]/.test(comment))
      .map((comment) => comment.replace(/^\S+ \[[^\]]*\] /, ""));
  }

  deliver(): Promise<undefined> {
    return Promise.resolve(undefined);
  }
}
