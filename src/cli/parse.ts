import { badInput, messageOf } from "../system/errors.ts";
import type { Command, Option } from "./command.ts";

export const JSON_OPTION: Option = { help: "print one JSON document" };

/** The operands, and each option's values. Node's `parseArgs` takes longer to load than most commands to run. */
function split(declared: Record<string, Option>, args: readonly string[]) {
  const operands: string[] = [];
  const given = new Map<string, string[]>();
  const words = args.values();
  for (const word of words) {
    if (word === "--") operands.push(...words);
    else if (!/^-./s.test(word)) operands.push(word);
    else {
      const [, name = "", inline] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      if (!Object.hasOwn(declared, name)) throw new Error(`unknown option ${JSON.stringify(word)}`);
      const takesValue = declared[name]?.value !== undefined;
      if (!takesValue && inline !== undefined) throw new Error(`--${name} takes no value`);
      const value = takesValue ? inline ?? words.next().value : "";
      const isOption = inline === undefined && /^--[\w-]*(=|$)/.test(value ?? "");
      if (value === undefined || isOption) {
        throw new Error(
          `--${name} needs a value; write one that starts with -- as --${name}=VALUE`,
        );
      }
      given.set(name, [...given.get(name) ?? [], value]);
    }
  }
  return { operands, given };
}

function convert(name: string, option: Option, given: string): string | number {
  const wrong = (wanted: string) =>
    new Error(`--${name} takes ${wanted}, not ${JSON.stringify(given)}`);
  if (option.choices && !option.choices.includes(given)) throw wrong(option.choices.join(", "));
  if (option.type === "count" && !/^\d+$/.test(given)) throw wrong("a whole number");
  if (option.type === "number" && !/^\d*\.?\d+$/.test(given)) throw wrong("a number, 0 or more");
  return option.type === "count" || option.type === "number" ? Number(given) : given;
}

function valueOf(name: string, option: Option, given: readonly string[] = []) {
  if (!option.value) return given.length > 0;
  if (given.length === 0 && option.required) throw new Error(`--${name} is required`);
  const values = given.map((value) => convert(name, option, value));
  return option.type === "list" ? values : values.at(-1);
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
  const declared = { ...command.options, json: JSON_OPTION };
  try {
    const { operands, given } = split(declared, args);
    const options = Object.entries(declared).map((
      [flag, spec],
    ) => [flag, valueOf(flag, spec, given.get(flag))]);
    return [
      operandsOf(command.operands ?? [], operands),
      Object.fromEntries(options),
    ] as unknown as Parameters<Command["run"]>;
  } catch (error) {
    throw badInput(
      `${name}: ${messageOf(error)}`,
      `for example: ${command.example}`,
      `dualring ${name} --help`,
    );
  }
}
