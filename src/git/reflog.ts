import { join } from "pathe";
import { decode, ifPresent, stat } from "../system/files.ts";
import type { Repo } from "./repo.ts";

/** One line of HEAD's reflog. */
export interface Move {
  from: string | null;
  to: string | null;
  message: string;
}

const logOf = ({ git }: Repo) => git && join(git.dir, "logs/HEAD");
const commitOrNone = (id: string) => /^0*$/.test(id) ? null : id;

/** How far HEAD's reflog reaches now. Its dates would not do: they are coarse, and can be set. */
export function reflogMark(repo: Repo): number {
  const log = logOf(repo);
  return (log && stat(log)?.size) || 0;
}

/** How HEAD has moved since a mark, oldest first. Empty where git keeps no such file. */
export function movesSince(repo: Repo, mark: number | undefined): Move[] {
  const log = mark !== undefined && logOf(repo);
  const bytes = log && ifPresent(() => Deno.readFileSync(log));
  if (!bytes) return [];
  const rows = decode(bytes.subarray(mark)).matchAll(/^(\w{40,64}) (\w{40,64}) [^\t\n]*\t(.*)$/gm);
  return [...rows].map(([, from = "", to = "", message = ""]) => (
    { from: commitOrNone(from), to: commitOrNone(to), message }
  ));
}

export const makesCommit = ({ message }: Move): boolean =>
  /^(commit(?! \(merge\))|cherry-pick(?!: fast-forward)|revert|am)\b/.test(message);

/** Each move with the branch that it was made on, given the one that is checked out now. */
export function withBranches(moves: readonly Move[], branch: string | null) {
  return moves.toReversed().map((move) => {
    const placed = { ...move, branch };
    branch = /^checkout: moving from (\S+) to /.exec(move.message)?.[1] ?? branch;
    return placed;
  }).reverse();
}
