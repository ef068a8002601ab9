import { join } from "pathe";
import { writeAtomic } from "../system/files.ts";
import { condaBin } from "./installs.ts";
import type { Sandbox } from "./sandbox.ts";

export interface MockIssue {
  number: number;
  title: string;
  body: string;
  state: string;
  author: string;
  parent?: number | undefined;
  blockedBy: number[];
  assigned?: boolean;
  comments: string[];
}

// deno-lint-ignore no-explicit-any
type Variables = Record<string, any>;

const REPOSITORY = { id: "R", name: "r", nameWithOwner: "o/r", owner: { id: "O", login: "o" } };
const PAGE = 100;
const END = { hasNextPage: false, endCursor: "" };

/** As much of GitHub's API as the real `gh` needs for a run, on loopback. Use it with `await using`. */
export class MockGitHub {
  readonly issues: MockIssue[] = [];
  readonly pulls: Variables[] = [];
  loggedIn = true;
  readonly #server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => this.#answer(request),
  );

  /** Puts the real `gh` on a sandbox's PATH, logged in here. Pushes go to a bare repository. */
  async use(box: Sandbox): Promise<void> {
    Deno.symlinkSync(
      join(await condaBin("gh=2.102.0", "actionlint=1.7.12"), "gh"),
      join(box.bin, "gh"),
    );
    writeAtomic(join(box.home, "gh/config.yml"), 'version: "1"\n');
    Object.assign(box.env, {
      GH_CONFIG_DIR: join(box.home, "gh"),
      GH_TOKEN: "dummy",
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      HTTP_PROXY: `http://127.0.0.1:${this.#server.addr.port}`,
      HTTPS_PROXY: `http://127.0.0.1:${this.#server.addr.port}`,
    });
    await box.sh(
      `git init -q --bare ../origin.git; git remote add origin http://github.localhost/o/r.git
      git remote set-url --push origin '${box.folder}/origin.git'`,
    );
  }

  add(issue: Partial<MockIssue>): MockIssue {
    const blank = { title: "", body: "", state: "OPEN", author: "me", blockedBy: [], comments: [] };
    const added = { ...blank, ...issue, number: this.issues.length + 1 };
    this.issues.push(added);
    return added;
  }

  #issue(id: unknown): MockIssue {
    const issue = this.issues[Number(`${id}`.replace("I", "")) - 1];
    if (!issue) throw new Error(`Could not resolve to an Issue: ${id}`);
    return issue;
  }

  #node({ number, title, body, state, author, blockedBy, comments }: MockIssue): Variables {
    const place = (n: number) => ({
      number: n,
      state: this.#issue(n).state,
      repository: REPOSITORY,
    });
    return {
      ...{
        __typename: "Issue",
        id: `I${number}`,
        number,
        title,
        body,
        state,
        repository: REPOSITORY,
      },
      url: `http://github.localhost/o/r/issues/${number}`,
      author: { login: author },
      blockedBy: { nodes: blockedBy.map(place) },
      comments: {
        nodes: comments.map((body) => ({ body, author: { login: "me" } })),
        pageInfo: END,
      },
    };
  }

  #mutate(name: string, input: Variables, query: string): Variables {
    const own = () =>
      this.#issue(input.issueId ?? input.subjectId ?? input.assignableId ?? input.id);
    if (name === "createIssue") {
      const parent = input.parentIssueId && this.#issue(input.parentIssueId).number;
      const { id, url, number } = this.#node(
        this.add({ title: input.title, body: input.body, parent }),
      );
      return { issue: { id, url, number } };
    }
    if (name === "createPullRequest") {
      this.pulls.push(input);
      return { pullRequest: { id: "P", url: "http://github.localhost/o/r/pull/9000" } };
    }
    if (name === "addSubIssue") this.#issue(input.subIssueId).parent = own().number;
    else if (name === "addBlockedBy") {
      own().blockedBy.push(this.#issue(input.blockingIssueId).number);
    } else if (name === "addComment") own().comments.push(input.body);
    else if (name === "closeIssue") own().state = "CLOSED";
    else if (name === "updateIssue") own().body = input.body ?? own().body;
    else if (/Assignable/.test(name)) own().assigned = true;
    else throw new Error(`the mock lacks ${query}`);
    return {};
  }

  #query(query: string, variables: Variables): Variables {
    const [, kind, operation] = /\b(query|mutation)\s+(\w+)/.exec(query) ?? [];
    if (kind === "mutation") {
      const name = /\{\s*(\w+)/.exec(query)?.[1] ?? "";
      return { [name]: this.#mutate(name, variables.input, query) };
    }
    if (/\{\s*viewer\s*\{/.test(query)) return { viewer: { login: "me" } };
    if (operation === "Recent") {
      return { repository: { issues: { nodes: this.issues.filter((i) => !i.parent) } } };
    }
    if (operation === "Board") {
      const children = this.issues.filter(({ parent }) => parent === variables.number);
      const [from, to] = [
        Number(variables.endCursor ?? 0),
        Number(variables.endCursor ?? 0) + PAGE,
      ];
      const nodes = children.slice(from, to).map((child) => this.#node(child));
      const pageInfo = { hasNextPage: to < children.length, endCursor: `${to}` };
      const { comments: _, ...issue } = this.#node(this.#issue(variables.number));
      const bare = nodes.map(({ comments: _, ...node }) => node);
      return { repository: { issue: { ...issue, subIssues: { nodes: bare, pageInfo } } } };
    }
    if (operation === "IssueByNumber") {
      return {
        repository: { hasIssuesEnabled: true, issue: this.#node(this.#issue(variables.number)) },
      };
    }
    if (operation === "IssueNodeID") {
      return { repository: { issue: { id: `I${variables.number}` } } };
    }
    if (/pullRequests\(/.test(query)) {
      return { repository: { pullRequests: { nodes: [], pageInfo: END } } };
    }
    if (/^(Issue)?RepositoryInfo$/.test(operation ?? "")) {
      const more = {
        hasIssuesEnabled: true,
        viewerPermission: "WRITE",
        defaultBranchRef: { name: "main" },
      };
      return { repository: { ...REPOSITORY, ...more } };
    }
    throw new Error(`the mock lacks ${query}`);
  }

  async #answer(request: Request): Promise<Response> {
    if (!this.loggedIn) return Response.json({ message: "Bad credentials" }, { status: 401 });
    if (request.method !== "POST") {
      return Response.json({}, { headers: { "x-oauth-scopes": "repo, read:org" } });
    }
    try {
      const { query, variables } = await request.json();
      return Response.json({ data: this.#query(query, variables) });
    } catch (error) {
      return Response.json({ errors: [{ message: `${error}` }] });
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }
}
