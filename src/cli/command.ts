/** An option. One without `value` is a flag. */
export interface Option {
  help: string;
  /** The value's name in the help, such as `FILE`. */
  value?: string;
  choices?: readonly string[];
  /** `number` and `count` are never negative; a `count` is whole. A `list` may be repeated. */
  type?: "number" | "count" | "list";
  required?: true;
}

type ValueOf<O extends Option> = O extends { choices: readonly (infer Choice)[] } ? Choice
  : O extends { type: "number" | "count" } ? number
  : string;

export type Values<Options extends Record<string, Option>> = {
  [Name in keyof Options]: Options[Name] extends { type: "list" } ? ValueOf<Options[Name]>[]
    : Options[Name] extends { required: true } ? ValueOf<Options[Name]>
    : Options[Name] extends { value: string } ? ValueOf<Options[Name]> | undefined
    : boolean;
};

type Operands<Names extends readonly string[]> = {
  [At in keyof Names]: Names[At] extends `${string}...${string}` ? string[]
    : Names[At] extends `<${string}` ? string
    : string | undefined;
};

/** What a command hands back to be printed. */
export interface Output {
  /** The document for `--json`. It is also printed when there is no `text`. */
  json: unknown;
  /** For people and agents. Control characters are removed from it. */
  text?: string | undefined;
  /** A document that goes out byte for byte in place of `text`. Its author escapes it. */
  raw?: string | undefined;
  exit?: number | undefined;
}

export interface Command<
  Names extends readonly string[] = readonly string[],
  Options extends Record<string, Option> = Record<string, Option>,
> {
  summary: string;
  /** More for `--help`. */
  details?: string;
  example: string;
  /** `<required>`, `[optional]`, and last `<one...>` or `[any...]`. */
  operands?: Names;
  options?: Options;
  /** Returns nothing only if it printed everything itself. */
  run(
    operands: Operands<Names>,
    options: Values<Options> & { json: boolean },
  ): Output | undefined | Promise<Output | undefined>;
}

/** A command with verbs. Loading a verb only when it runs keeps every other one quick. */
export interface Group {
  summary: string;
  example: string;
  verbs: Table;
  /** Runs when the first word is none of the verbs. */
  otherwise?: Command;
}

type Loaded = Command | Group;
export type Table = Record<string, Loaded | (() => Promise<{ default: Loaded }>)>;

/** Types a command's `run` from its operands and options. */
export const command = <
  const Names extends readonly string[] = [],
  const Options extends Record<string, Option> = Record<never, Option>,
>(definition: Command<Names, Options>): Command => definition as unknown as Command;

export const group = (definition: Group): Group => definition;

export const load = async (entry: Table[string]): Promise<Loaded> =>
  typeof entry === "function" ? (await entry()).default : entry;
