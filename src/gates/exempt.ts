import { asFields, treeGit } from "../git/git.ts";
import { outsideTree } from "../git/outside.ts";
import { mapFew } from "../system/slots.ts";
import type { Bench } from "./bench.ts";
import { HOOK_SETTINGS } from "./rules/wiring.ts";
import { isUntouchedTemplate } from "./template.ts";

const GENERATED_NAME =
  /\.min\.(js|css)$|_pb2(_grpc)?\.pyi?$|\.pb\.go$|(^|\/)(package-lock\.json|pnpm-lock\.yaml)$/;
const GENERATED_HEADER =
  /^\W*(@generated\b|.*\b(auto-?generated|generated)\b.*\bdo not (edit|modify)|(this (file|code) (is|was) )?auto(matically |-)?generated\b)/im;

const saysGenerated = (text = "") =>
  GENERATED_HEADER.test(text.slice(0, 1000).split("\n", 8).join("\n"));

/** The files that a program wrote. A header that the change put on an old file does not count. */
export async function generatedAmong(bench: Bench, files: readonly string[]): Promise<string[]> {
  const origins = new Map(bench.changes.map((change) => [change.path, change.oldPath]));
  const attributes = bench.head.read(".gitattributes")?.includes("linguist-") &&
    await bench.baseText(".gitattributes") === bench.head.read(".gitattributes");
  const marked = new Set<string>();
  if (attributes) {
    const rows = (await treeGit(bench.repo)(
      ["check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"],
      { stdin: asFields(files) },
    )).split("\0");
    for (let at = 0; at < rows.length; at += 3) {
      if (/^(set|true)$/.test(rows[at + 2] ?? "")) marked.add(rows[at] ?? "");
    }
  }
  const verdicts = await mapFew(files, async (file) => {
    const armed = HOOK_SETTINGS.includes(file) || isUntouchedTemplate(bench.head.read(file) ?? "");
    if (armed || marked.has(file) || GENERATED_NAME.test(file)) return true;
    if (!saysGenerated(bench.head.read(file))) return false;
    const before = await bench.baseText(origins.get(file) ?? file);
    return before === undefined || saysGenerated(before);
  });
  return files.filter((_, at) => verdicts[at]);
}

/** The files, none of them in the base, that are no part of the tree. */
export async function ignoredAmong(bench: Bench, files: readonly string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const { stdout } = await treeGit(bench.repo).attempt(["check-ignore", "-z", "--stdin"], {
    stdin: asFields(files.map((file) => `./${file}`)),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  const ignored = new Set(stdout.split("\0"));
  const outside = outsideTree(bench.repo);
  return files.filter((file) => ignored.has(`./${file}`) || outside(file));
}
