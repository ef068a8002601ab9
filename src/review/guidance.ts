import type { ReviewConfig } from "../config/sections/review.ts";
import { listTree, readFromTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { pathMatcher } from "../system/globs.ts";
import { someOf } from "../system/text.ts";
import { isWithheld } from "./secrets.ts";

export interface Excerpt {
  path: string;
  text: string;
}

export interface Guidance {
  rules: Excerpt[];
  examples: Excerpt[];
  coverage: string[];
}

const RULE_FILE = /^((docs\/|\.specify\/memory\/)?constitution|CLAUDE|AGENTS|GEMINI)\.md$/i;
const BUDGET = 40_000;
const MOST_FILES = 20;

/** The section headed as the constitution, or the whole text if it has none. */
export function constitutionIn(text: string): string {
  const heading = /^(#{2,6})[ \t].{0,40}\bconstitution\b.*$/im.exec(text);
  if (!heading) return text;
  const rest = text.slice(heading.index + heading[0].length);
  const end = new RegExp(`^\`\`\`[^]*?^\`\`\`|^(#{1,${heading[1]?.length}}[ \\t])`, "gm");
  return heading[0] + rest.slice(0, rest.matchAll(end).find((match) => match[1])?.index);
}

/** The project's rules and example code as the base has them, so a change cannot write its own. */
export async function guidanceAt(
  repo: Repo,
  base: string,
  config: ReviewConfig,
): Promise<Guidance> {
  const paths = (await listTree(repo, base))
    .filter(({ mode, path }) => mode.startsWith("100") && !isWithheld(path))
    .map(({ path }) => path);
  const skipped: string[] = [];
  const read = async (wanted: (path: string) => boolean, excerpt = (text: string) => text) => {
    const found: Excerpt[] = [];
    let room = BUDGET;
    for (const [at, path] of paths.filter(wanted).entries()) {
      const text = at < MOST_FILES
        ? excerpt(await readFromTree(repo, base, path) ?? "")
        : undefined;
      if (text === undefined || text.length > room || text.includes("\0")) skipped.push(path);
      else if (!found.some((other) => other.text === text)) {
        found.push({ path, text });
        room -= text.length;
      }
    }
    return found;
  };
  const rules = config.constitution
    ? await read(pathMatcher(config.constitution))
    : await read((path) => RULE_FILE.test(path), (text) =>
      text.length > BUDGET / 2 ? constitutionIn(text) : text);
  const examples = await read(pathMatcher(config.examples));
  const coverage = [`Rules or examples too long to show the reviewer: ${someOf(skipped)}`];
  return { rules, examples, coverage: skipped.length > 0 ? coverage : [] };
}
