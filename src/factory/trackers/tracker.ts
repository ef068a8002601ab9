import { oneLine } from "../../system/text.ts";

export interface Issue {
  number: number;
  title: string;
  state: "OPEN" | "CLOSED";
  author: string;
  body: string;
  blockedBy: { number: number; open: boolean }[];
}

export interface NewIssue {
  /** Names its file, where there is one. */
  slug: string;
  title: string;
  body: string;
  parent?: number | undefined;
  blockedBy: readonly number[];
}

export interface Update {
  issue: number;
  comment?: string | undefined;
  /** The comment repeats what a builder wrote. */
  mirrored?: boolean | undefined;
  claim?: boolean | undefined;
  close?: "completed" | "not planned" | undefined;
  body?: string | undefined;
}

/** A run's tracking issue, and its direct children. */
export interface Board {
  tracking: Issue;
  children: Issue[];
}

/** Where a run's issues live. Nothing else knows which tracker it is. */
export interface Tracker {
  /** The least time between two comments on one issue, while a run is under way. */
  readonly spacingMs: number;
  /** Throws unless the tracker can be used. Gives the name under which issues are filed. */
  preflight(): Promise<string>;
  /** The open top-level issue with this very body, left by an intake that was cut short. */
  find(body: string, author: string): Promise<number | undefined>;
  create(issue: NewIssue): Promise<number>;
  read(tracking: number): Promise<Board>;
  apply(updates: readonly Update[]): Promise<void>;
  /** What an author has said on an issue, oldest first. */
  comments(issue: number, author: string): Promise<string[]>;
  /** Opens the run's one pull request, or finds it. `undefined` where a branch is all there is. */
  deliver(
    request: { title: string; body: string; base: string | null },
  ): Promise<string | undefined>;
}

export const MAX_COMMENT_CHARACTERS = 60_000;

export const runMarker = (run: string): string => `<!-- architect-run: ${run} -->`;

export const hasMarker = (issue: Issue, run: string): boolean =>
  Array.from(issue.body.matchAll(/<!--\s*architect-run:\s*(\S+?)\s*-->/g)).at(-1)?.[1] === run;

export const openBlockers = (issue: Issue): number[] =>
  issue.blockedBy.filter(({ open }) => open).map(({ number }) => number);

/** The tab-separated lines that both trackers come down to. */
export function protocolLines(board: Board | undefined, authors: readonly string[]): string[] {
  if (board?.tracking.state !== "OPEN") return ["NOOPENRUN"];
  const subs = board.children.filter(({ author }) => authors.includes(author))
    .map((sub) => ["SUB", sub.number, sub.state, openBlockers(sub).join(), oneLine(sub.title)]);
  return [["TRACK", board.tracking.number], ...subs].map((row) => row.join("\t"));
}

/** Code, which is left as it is; a closing keyword with its issue; or a mention. */
const ACTIVE =
  /^(`{3,})[^]*?^\1|`[^`\n]*`|\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+)([\w./-]*#\d+|https?:\S+)|(?<![\w/.`-])(@[\w-]+)(?![\w/.-]*\/)/gim;

/** Someone else's Markdown, made unable to close an issue or to call on a person. */
export const inert = (text: string): string =>
  text.replace(
    ACTIVE,
    (all, _fence, keyword = "", issue, mention) =>
      issue || mention ? `${keyword}\`${issue ?? mention}\`` : all,
  );
