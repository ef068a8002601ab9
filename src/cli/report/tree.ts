import { type Command, type Group, load, type Option } from "../command.ts";
import { JSON_OPTION } from "../parse.ts";

/** One command or group, as a shell's completion needs it. */
export interface Place {
  /** The words after `dualring`. */
  path: string[];
  node: Command | Group;
  verbs: [name: string, summary: string][];
  options: [flag: string, option: Option][];
  /** The words that an operand such as `<fixed|rejected>` allows. */
  choices: string[];
  takesFiles: boolean;
}

/** A group and everything below it, parents first. */
export async function placesUnder(node: Command | Group, path: string[] = []): Promise<Place[]> {
  const own = "verbs" in node ? node.otherwise : node;
  const below = await Promise.all(
    Object.entries("verbs" in node ? node.verbs : {}).map(async ([name, entry]) => (
      { name, verb: await load(entry) }
    )),
  );
  const operands = own?.operands ?? [];
  const options: Record<string, Option> = {
    ...own && { ...own.options, json: JSON_OPTION },
    ...path.length === 0 && { version: { help: "print the version" } },
    help: { help: "show this help" },
  };
  const listsWords = (operand: string) => operand.includes("|");
  const place: Place = {
    path,
    node,
    verbs: below.map(({ name, verb }) => [name, verb.summary]),
    options: Object.entries(options).map(([name, option]) => [`--${name}`, option]),
    choices: operands.filter(listsWords).flatMap((operand) => operand.match(/[\w-]+/g) ?? []),
    takesFiles: operands.some((name) => /file|path|config|words|dir|spec|argv/i.test(name)),
  };
  const deeper = below.map(({ name, verb }) => placesUnder(verb, [...path, name]));
  return [place, ...(await Promise.all(deeper)).flat()];
}
