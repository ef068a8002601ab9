/** One simple command of a shell script, with its quotes taken off. */
export interface SimpleCommand {
  words: string[];
  /** Where its output is redirected to. */
  writes: string[];
}

const SHELL = /(^|\/)(ba|z|da|k)?sh$/;
const HEREDOC = /^(.*)<<-?[ \t]*(['"]?)(\w+)\2(.*)\n([\s\S]*?)^\t*\3$/gm;
const TOKEN =
  /(?:^|(?<=\s))#.*|(?<write>\d?>[>|&]?|&>>?)|(?<end>[;&|()`\n])|(?<word>(?:'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\[\s\S]|[^\s;&|()`<>'"\\])+)/g;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([\s\S])/g;
const SUBSTITUTION = /(?<!\\)(?:\$\(([^)]*)|`([^`]*)`)/g;
const DEEPEST = 4;

/** A here-document is text, unless a shell reads it. */
const withoutHeredocs = (script: string) =>
  script.replace(HEREDOC, (_, before: string, _quote, _name, after: string, body: string) => {
    const isScript = `${before} ${after}`.split(/[\s|;&]+/).some((word) => SHELL.test(word));
    return `${before} ${after}\n${isScript ? body : ""}`;
  });

/** The scripts that a command hands to another shell. */
function innerScripts({ words }: SimpleCommand): string[] {
  if (words[0] === "eval") return [words.slice(1).join(" ")];
  const shell = words.findIndex((word) => SHELL.test(word));
  const flag = words.findIndex((word, at) => at > shell && /^-\w*c$/.test(word));
  return shell >= 0 && flag >= 0 ? words.slice(flag + 1, flag + 2) : [];
}

/**
 * The commands that a script would run, also those in `$(...)`, `eval` and `sh -c`. It expands
 * nothing: it serves a courtesy guard, behind which the tree itself is checked.
 */
export function commandsIn(script: string, depth = 0): SimpleCommand[] {
  let command: SimpleCommand = { words: [], writes: [] };
  const commands = [command];
  const nested: string[] = [];
  let redirecting = false;
  for (const { groups } of withoutHeredocs(script).matchAll(TOKEN)) {
    if (groups?.end) commands.push(command = { words: [], writes: [] });
    if (groups?.word) {
      const word = groups.word.replace(QUOTED, (_, single, double: string | undefined, escaped) => {
        for (const found of double?.matchAll(SUBSTITUTION) ?? []) {
          nested.push(found[1] ?? found[2] ?? "");
        }
        return single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped.replace("\n", "");
      });
      if (word) command[redirecting ? "writes" : "words"].push(word);
    }
    redirecting = groups?.write !== undefined;
  }
  if (depth >= DEEPEST) return commands;
  const inner = [...nested, ...commands.flatMap(innerScripts)];
  return [...commands, ...inner.flatMap((text) => commandsIn(text, depth + 1))];
}
