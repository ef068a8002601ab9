export type AnchorKind = "blueprint" | "plan-queue" | "design" | "openapi" | "checks" | "record";

/** A frozen file's freezes and revisions are kept beside it, under its name with this ending. */
export const RECORD_SUFFIX = ".pin";

/** Each kind's file name, and the folder that it must be somewhere below. */
const KINDS: [AnchorKind, name: RegExp, folder?: RegExp][] = [
  ["blueprint", /\.blueprint\.md$/i, /(^|\/)intent-blueprints\//i],
  ["plan-queue", /\.queue\.md$/i, /(^|\/)plan-queues\//i],
  ["design", /(^|\/)design\.md$/i],
  ["openapi", /(^|[/.])(openapi|swagger)\.(json|ya?ml)$/i],
  ["checks", /\.md$/i, /^docs\/checks\//i],
];

/** The file that a record speaks of. Any other path is its own subject. */
export const subjectOf = (path: string): string =>
  path.endsWith(RECORD_SUFFIX) ? path.slice(0, -RECORD_SUFFIX.length) : path;

export const recordOf = (path: string): string => path + RECORD_SUFFIX;

/** What a root-relative path would be if it were frozen. Whether it is takes its content. */
export function anchorKind(path: string): AnchorKind | undefined {
  const subject = subjectOf(path);
  const kind = KINDS.find(([, name, folder]) => name.test(subject) && folder?.test(path) !== false);
  return kind && subject !== path ? "record" : kind?.[0];
}
