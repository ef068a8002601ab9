import type { Place } from "../cli/report/tree.ts";

/** The words of a shell line, up to its first pipe, redirection or comment. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const end = words.findIndex((word) => /^(?:[|>#<]|&&|>>)$/.test(word));
  return words.slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The command that the words after `dualring` name, and the words that are left for it. */
export function locate(places: readonly Place[], words: readonly string[]) {
  const place = places.findLast(({ path }) => path.every((word, at) => words[at] === word));
  if (!place) throw new Error("the places lack the program itself");
  const command = "verbs" in place.node ? place.node.otherwise : place.node;
  return { place, command, rest: words.slice(place.path.length) };
}
