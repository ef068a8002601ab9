import { asFields, fields, userGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { lines } from "../system/text.ts";
import { blockIn, HASH, withBlock, withoutBlock } from "./blocks.ts";
import { type Changes, excludeFile } from "./changes.ts";

export const ENV_EXAMPLE = ".env.dualring.example";
export const SECRETS_FILES = [".env", ".env.dualring"];

/** The paths that the project's own ignore files cover. A person's lists protect no teammate. */
async function ignoredForAll(repo: Repo, paths: readonly string[]): Promise<string[]> {
  const { stdout } = await userGit(repo.root).attempt(
    ["check-ignore", "--no-index", "--verbose", "-z", "--stdin"],
    { stdin: asFields(paths) },
  );
  const found = fields(stdout);
  return found.filter((_, at) =>
    at % 4 === 3 && found[at - 3] === ".gitignore" && !found[at - 1]?.startsWith("!")
  );
}

const rulesIn = (text: string | undefined) => lines(blockIn(text)?.body ?? "").filter(Boolean);

function setRules(changes: Changes, file: string, rules: readonly string[]): void {
  const text = changes.read(file);
  const body = [...new Set(rules)].map((rule) => `${rule}\n`).join("");
  changes.write(file, body ? withBlock(text, body, HASH) : withoutBlock(text));
}

/** Keeps the secrets files out of git, and their example in. A rule of the user's is not repeated. */
export async function ignoreSecrets(changes: Changes): Promise<void> {
  if (!changes.repo.git) return;
  const ignored = await ignoredForAll(changes.repo, [...SECRETS_FILES, ENV_EXAMPLE]);
  setRules(changes, ".gitignore", [
    ...rulesIn(changes.read(".gitignore")),
    ...SECRETS_FILES.filter((file) => !ignored.includes(file)),
    ...ignored.includes(ENV_EXAMPLE) ? [`!${ENV_EXAMPLE}`] : [],
  ]);
}

/** Hides some files from git in this clone alone, and stops hiding others. */
export function hideLocally(changes: Changes, hidden: string[], shown: string[]): void {
  const file = excludeFile(changes.repo);
  if (!file) return;
  const kept = rulesIn(changes.read(file)).filter((rule) => !shown.includes(rule.slice(1)));
  setRules(changes, file, [...kept, ...hidden.map((path) => `/${path}`)]);
}
