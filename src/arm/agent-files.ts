import { parse } from "yaml";
import type { HostSetup, Role } from "../hosts/setup.ts";
import { PLUGIN_FILES } from "./plugin-files.ts";

function roleOf(source: string): Role {
  const [head = "", yaml = ""] = /^---\n([^]*?)\n---\n+/.exec(source) ?? [];
  const { name, description, tools, disallowedTools } = parse(yaml);
  const writes = (list: unknown) => /\b(Write|Edit)\b/.test(String(list));
  const readOnly = (tools !== undefined && !writes(tools)) || writes(disallowedTools);
  return { name, description, readOnly, body: source.slice(head.length), source };
}

/** The plugin's skills and roles where one host reads them and in its form, by path. */
export function agentFiles(host: HostSetup, files = PLUGIN_FILES): [string, string][] {
  return Object.entries(files).map(([path, source]): [string, string] => {
    if (path.startsWith("skills/")) return [path.replace("skills", host.skills), source];
    const role = roleOf(source);
    const { extension, text } = host.roles.render(role);
    return [`${host.roles.folder}/${role.name}.${extension}`, text];
  });
}
