import * as z from "zod";
import { configSchema } from "../src/config/schema.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const INTRO = `# Configuration

\`dualring.jsonc\` at the root of the repository is JSON with comments. Every key is optional, and an
unknown one is an error with its line. Hooks act only where this file exists; commands work without
it. With a task open, or with \`check --base\`, it is read from the base, so a change cannot rewrite the
rules that judge it.

\`\`\`jsonc
{
  "gates": {
    "tools": { "mypy": false, "pytest": { "args": ["-m", "not slow"] } },
    "custom": [{ "name": "sql", "command": "sqlfluff lint {files}", "files": "**/*.sql" }]
  },
  "limits": { "steps": 50 }
}
\`\`\`

\`deno task generate\` writes this page and [the schema](../schemas/config.schema.json) from the source.
`;

const isSchema = (value: unknown): value is Schema =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" or ");
  return schema.type === "array"
    ? "list"
    : [schema.type ?? "text"].flat().join(" or ").replace("string", "text");
}

/** The settings directly below a schema, each with what its key adds to the path. */
function childrenOf(schema: Schema): [string, Schema][] {
  const below = (prefix: string, child: unknown): [string, Schema][] =>
    isSchema(child) ? childrenOf(child).map(([key, one]) => [prefix + key, one]) : [];
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]): [string, Schema][] =>
      isSchema(child) ? [[`.${key}`, child]] : []
    ),
    ...below("[]", schema.items),
    ...below(".NAME", schema.additionalProperties),
    ...schema.anyOf?.flatMap(childrenOf) ?? [],
  ];
}

function rows(path: string, schema: Schema): string[] {
  const fallback = schema.default === undefined || schema.properties
    ? ""
    : `\`${JSON.stringify(schema.default)}\``;
  const cells = [`\`${path}\``, typeOf(schema), fallback, schema.description ?? ""];
  const own = schema.properties && !schema.description
    ? []
    : [`| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`];
  return [...own, ...childrenOf(schema).flatMap(([key, child]) => rows(path + key, child))];
}

/** The text of docs/configuration.md. */
export function configReference(): string {
  const sections = childrenOf(z.toJSONSchema(configSchema, { io: "input" }))
    .filter(([key]) => key !== ".$schema")
    .map(([key, schema]) =>
      [
        `## ${key.slice(1)}\n`,
        "| Key | Value | Default | Meaning |",
        "| --- | --- | --- | --- |",
        ...rows(key.slice(1), schema),
        "",
      ].join("\n")
    );
  return [INTRO, ...sections].join("\n");
}
