import { Command as Page, Option as Row } from "commander";
import { type Command, type Group, load } from "./command.ts";
import { JSON_OPTION } from "./parse.ts";

/** The help page of a command or a group. `path` starts with the program's name. */
export async function helpFor(path: readonly string[], node: Command | Group): Promise<string> {
  const own = "verbs" in node ? node.otherwise : node;
  const page = new Page(path.join(" ")).helpCommand(false).helpOption(
    "-h, --help",
    "show this help",
  )
    .description([node.summary, own?.details].filter(Boolean).join("\n\n"));
  for (const operand of own?.operands ?? []) page.argument(operand);
  for (const [name, option] of Object.entries(own ? { ...own.options, json: JSON_OPTION } : {})) {
    const notes = [option.required && "required", option.type === "list" && "may be repeated"];
    const help = [option.help, ...notes].filter(Boolean).join("; ");
    const row = new Row(`--${name}${option.value ? ` <${option.value}>` : ""}`, help);
    page.addOption(option.choices ? row.choices(option.choices) : row);
  }
  for (const [name, entry] of Object.entries("verbs" in node ? node.verbs : {})) {
    const verb = await load(entry);
    const operands = "verbs" in verb ? ["<verb>"] : verb.operands ?? [];
    page.command([name, ...operands].join(" ")).description(verb.summary);
  }
  return `${page.helpInformation()}\nExample:\n  ${node.example}`;
}
