/** What dualring needs to know of a host to set it up. Paths are relative to the repository's root. */
export interface HostSetup {
  title: string;
  /** Its executables. One on PATH shows that the host is in use. */
  programs: readonly string[];
  /** Files and folders that show the same. */
  traces: readonly string[];
  /** Where a project's hooks go, and where one person's do, if the host has such a file. */
  settings: { shared: string; personal?: string };
  /** Further settings files that can turn hooks off. `~` is the user's home. */
  switches: readonly string[];
  /** What it is known not to read in a settings file. One of them loses the whole file. */
  rejects: readonly ("a comment" | "a trailing comma" | "a byte order mark")[];
  /** The keys for which it would drop a settings file, each with what is wrong. */
  misfits?(settings: Record<string, unknown>): string[];
  /** Other names by which a matcher catches a tool. */
  aliases?: Readonly<Record<string, readonly string[]>>;
  /** In a linked worktree it reads the main checkout's hooks: as well, or only those. */
  mainCheckout?: "also" | "only";
  /** Top-level keys without which it does not read that file. */
  required?: Readonly<Record<string, unknown>>;
  /** The list to put under each event of the settings' `hooks`. `program` is shell text. */
  hooks(program?: string): Record<string, object[]>;
  /** The list in the settings of what runs without a prompt, and its entry for a command. */
  allowlist?: { path: readonly string[]; rule(command: string): string };
  /** The folder that it reads skills from. */
  skills: string;
  /** Where it reads subagents from, and in which form. */
  roles: { folder: string; render(role: Role): RoleFile };
  /** The instructions file that it reads, given the text of any file. */
  instructions(read: (path: string) => string | undefined): string;
  /** What it sends before an agent writes a file. */
  beforeWrite(cwd: string, path: string): object;
  /** How to make it run a hook, if a new session is not enough. */
  firstRun?: string;
  /** What the person still has to do after `arm`. */
  advice?: string;
}

/** A subagent's definition, as the plugin holds it. */
export interface Role {
  name: string;
  description: string;
  readOnly: boolean;
  /** The instructions, without the front matter. */
  body: string;
  /** The whole Markdown file. */
  source: string;
}

export interface RoleFile {
  extension: string;
  text: string;
}

/** A role as Markdown with front matter. JSON values are also YAML. */
export function markdownRole({ name, description, body }: Role, more: object): RoleFile {
  const fields = Object.entries({ name, description, ...more })
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return { extension: "md", text: `---\n${fields.join("")}---\n\n${body}` };
}

/** Above the largest stop budget, so that dualring answers before the host gives up on it. */
export const STOP_SECONDS = 600;
/** For hooks that run the fast gate, or note a large tree for the first time. */
export const WORK_SECONDS = 120;
export const GUARD_SECONDS = 30;

export const NOT_RUN = "dualring did not run, so this work is not verified. Is it on PATH?";

/**
 * A hook's shell command. Where dualring is missing it prints `otherwise` and succeeds, since some
 * hosts take a failed hook for a denial.
 */
export const hookCommand = (program: string, host: string, otherwise?: object): string =>
  `${program} hook ${host} || ${otherwise ? `echo '${JSON.stringify(otherwise)}'` : "true"}`;

export interface Wire {
  matcher?: string;
  seconds: number;
  /** The person hears here if dualring is missing. Between tool calls that would only nag. */
  warns?: true;
}

/** Hooks in the nested form that Claude Code, Codex and Gemini CLI share. */
export function nestedHooks(
  program: string,
  host: string,
  wires: Readonly<Record<string, Wire>>,
  unitsPerSecond = 1,
): Record<string, object[]> {
  return Object.fromEntries(
    Object.entries(wires).map(([event, { matcher, seconds, warns }]) => {
      const command = hookCommand(program, host, warns && { systemMessage: NOT_RUN });
      const hooks = [{ type: "command", command, timeout: seconds * unitsPerSecond }];
      return [event, [{ ...matcher && { matcher }, hooks }]];
    }),
  );
}
