import { isPersonsKey } from "../hooks/keys.ts";
import { badInput, describeFailure, EXIT, toFailure } from "../system/errors.ts";
import { watchAtOnce } from "../system/process.ts";
import { VERSION } from "../system/self.ts";
import { type Command, type Group, load, type Output } from "./command.ts";
import { parse } from "./parse.ts";
import { note, printJson, printRaw, printText } from "./print.ts";
import { program } from "./program.ts";

/** The command or group that the leading words name. */
async function locate(words: readonly string[]) {
  const path: string[] = [];
  let node: Command | Group = program;
  for (const word of words) {
    if (!("verbs" in node) || !Object.hasOwn(node.verbs, word)) break;
    node = await load(node.verbs[word] ?? node);
    path.push(word);
  }
  return { path, node, rest: words.slice(path.length) };
}

const flagsIn = (words: readonly string[]) =>
  words.includes("--") ? words.slice(0, words.indexOf("--")) : words;

async function execute(words: readonly string[]): Promise<Output | undefined> {
  if (words[0] === "--version" || words[0] === "-V") {
    return { json: { version: VERSION }, text: `dualring ${VERSION}` };
  }
  if (words[0] === "--json" && words.length > 1) {
    const flags = flagsIn(words).filter((word) => word !== "--json");
    if (flags.length > 0) {
      return await execute([...flags, "--json", ...words.slice(flagsIn(words).length)]);
    }
  }
  if (words[0] === "help") return await execute([...words.slice(1), "--help"]);
  const { path, node, rest } = await locate(words);
  const name = ["dualring", ...path];
  const asked = flagsIn(rest).some((word) => word === "--help" || word === "-h");
  if (asked || words.length === 0) {
    const text = await (await import("./help.ts")).helpFor(name, node);
    return { json: { help: text }, text };
  }
  const command = "verbs" in node ? node.otherwise : node;
  if (command) {
    const input = parse(path.join(" "), command, rest);
    if (isPersonsKey(words)) await (await import("../hooks/consent.ts")).requireConsent();
    return await command.run(...input);
  }
  const problem = rest[0] ? `has no command ${JSON.stringify(rest[0])}` : "needs a verb";
  const known = Object.keys("verbs" in node ? node.verbs : {}).join(", ");
  throw badInput(`${name.join(" ")} ${problem}. It has: ${known}`, `${name.join(" ")} --help`);
}

/** Runs one command line, prints its result and gives the exit status. */
export async function runCommand(words: readonly string[]): Promise<number> {
  const json = flagsIn(words).includes("--json");
  watchAtOnce();
  try {
    const output = await execute(words);
    if (!output) return EXIT.pass;
    if (json || (output.raw ?? output.text) === undefined) printJson(output.json);
    else if (output.raw) printRaw(output.raw);
    else if (output.text) printText(output.text);
    return output.exit ?? EXIT.pass;
  } catch (error) {
    const { kind, message, hints } = toFailure(error);
    if (Deno.env.get("DUALRING_DEBUG")) console.error(error);
    note(`dualring: ${describeFailure(error)}`);
    if (json) printJson({ ok: false, kind, error: message, hints });
    return EXIT[kind];
  }
}
