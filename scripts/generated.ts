/** The files that are derived from the source: JSON schemas and two reference pages. */
import { join } from "pathe";
import * as z from "zod";
import { type Command, type Group, load } from "../src/cli/command.ts";
import { helpFor } from "../src/cli/help.ts";
import { program } from "../src/cli/program.ts";
import { fields, userGit } from "../src/git/git.ts";
import { PROJECT } from "../src/testing/sandbox.ts";
import { configReference } from "./config-reference.ts";

/** Every `schema.ts` under `src` publishes the schemas that it exports as `schemas`. */
async function jsonSchemas(): Promise<Record<string, string>> {
  const listing = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "src/*/schema.ts",
  ];
  const files: Record<string, string> = {};
  for (const source of fields(await userGit(PROJECT)(listing))) {
    const module: { schemas?: Record<string, z.ZodType> } = await import(join(PROJECT, source));
    for (const [name, schema] of Object.entries(module.schemas ?? {})) {
      const json = z.toJSONSchema(schema, { io: "input" });
      files[`schemas/${name}.schema.json`] = `${JSON.stringify(json, null, 2)}\n`;
    }
  }
  return files;
}

async function reference(path: string[], node: Command | Group): Promise<string[]> {
  const heading = `${"#".repeat(Math.min(Math.max(path.length, 2), 3))} ${path.join(" ")}`;
  const sections = [`${heading}\n\n\`\`\`text\n${await helpFor(path, node)}\n\`\`\`\n`];
  for (const [name, entry] of Object.entries("verbs" in node ? node.verbs : {})) {
    sections.push(...await reference([...path, name], await load(entry)));
  }
  return sections;
}

/** The text that each derived file should have, by its path in the project. */
export async function generatedFiles(): Promise<Record<string, string>> {
  const intro =
    "# Commands\n\n`deno task generate` writes this page from each command's `--help`.\n";
  const commands = [intro, ...await reference(["dualring"], program)].join("\n");
  return {
    ...await jsonSchemas(),
    "docs/commands.md": commands,
    "docs/configuration.md": configReference(),
  };
}
