import { parseArgs } from "node:util";
import { badInput, messageOf } from "../system/errors.ts";
import type { Command, Option } from "./command.ts";

export const JSON_OPTION: Option = { help: "print one JSON document" };

function convert(name: string, option: Option, given: string): string | number {
  const wrong = (wanted: string) =>
    new Error(`--${name} takes ${wanted}, not ${JSON.stringify(given)}`);
  if (option.choices && !option.choices.includes(given)) throw wrong(option.choices.join(", "));
  if (option.type === "count" && !/^\d+$/.test(given)) throw wrong("a whole number");
  if (option.type === "number" && !/^\d*\.?\d+$/.test(given)) throw wrong("a number, 0 or more");
  return option.type === "count" || option.type === "number" ? Number(given) : given;
}

function valueOf(name: string, option: Option, given: unknown) {
  if (!option.value) return given === true;
  if (given === undefined && option.required) throw new Error(`--${name} is required`);
  const values = [given ?? []].flat().map((value) => convert(name, option, String(value)));
  return option.type === "list" ? values : values[0];
}

function operandsOf(names: readonly string[], words: string[]) {
  const operands = names.map((name) => {
    if (name.startsWith("<") && words.length === 0) throw new Error(`${name} is missing`);
    return name.includes("...") ? words.splice(0) : words.shift();
  });
  if (words.length > 0) throw new Error(`unexpected argument ${JSON.stringify(words[0])}`);
  return operands;
}

/** Reads the words after a command's name as that command declares them. */
export function parse(name: string, command: Command, args: string[]): Parameters<Command["run"]> {
  const declared = Object.entries({ ...command.options, json: JSON_OPTION });
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: Object.fromEntries(declared.map(([flag, { value, type }]) => [
        flag,
        { type: value ? "string" : "boolean", multiple: type === "list" } as const,
      ])),
    });
    return [
      operandsOf(command.operands ?? [], positionals),
      Object.fromEntries(declared.map(([flag, spec]) => [flag, valueOf(flag, spec, values[flag])])),
    ] as unknown as Parameters<Command["run"]>;
  } catch (error) {
    const cause = messageOf(error).replace(/\. To specify a positional.*/s, "");
    throw badInput(
      `${name}: ${cause}`,
      `for example: ${command.example}`,
      `dualring ${name} --help`,
    );
  }
}
