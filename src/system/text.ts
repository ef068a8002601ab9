export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : many}`;

/** Text without what a terminal would obey: escape codes, other controls, direction overrides. */
export const printable = (text: string): string =>
  text
    // deno-lint-ignore no-control-regex
    .replace(/\x1b\[[0-9;?]*[A-Za-z]|\r(?=\n)/g, "")
    // deno-lint-ignore no-control-regex
    .replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;

/** Someone else's text, made safe to stand inside one line of ours. */
export const oneLine = (text: string, limit = 300): string =>
  clip(printable(text.slice(0, limit * 8)).replace(/\s+/g, " ").trim(), limit);

/** The first few items, and a count of the rest. */
export function someOf(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).map((item) => oneLine(item)).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export const lines = (text: string): string[] => text.split(/\r?\n/);

/** One word of a POSIX shell command, quoted only if it has to be. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A command that a reader can paste into a shell. */
export const shellCommand = (argv: readonly string[]): string => argv.map(shellWord).join(" ");

/** A path that no program can take for an option. */
export const pathArgument = (path: string): string => /^[-@]/.test(path) ? `./${path}` : path;

/** A UTC time for file and ref names, such as `20270102T153000Z`. */
export const stamp = (at: Date = new Date()): string => at.toISOString().replace(/[-:]|\.\d+/g, "");
