import { type Blueprint, readBlueprint } from "../anchors/blueprint.ts";
import { onDisk } from "../anchors/forms.ts";
import type { Problem } from "../anchors/problems.ts";
import { PLACEHOLDER } from "../anchors/template.ts";
import type { Repo } from "../git/repo.ts";
import { blueprintOf, excerpt } from "./goal.ts";
import { readQueue } from "./queue.ts";
import { DEFAULT_MAX_ITEMS } from "./state.ts";

const leavesRoot = (path: string) => /^([/~]|[a-z]:[\\/])|(^|\/)\.\.(\/|$)|\\/i.test(path);

/** What is wrong with a queue and with the blueprints that it names, in the order of its lines. */
export function lintQueue(repo: Repo, text: string, file: string): Problem[] {
  const { queue, problems } = readQueue(text, file);
  const say = (level: Problem["level"], line: number, message: string, fix: string) =>
    problems.push({ level, line, message, fix });
  const blueprints = new Map<string, Blueprint | undefined>();
  const open = (path: string, line: number) => {
    if (blueprints.has(path)) return blueprints.get(path);
    const { text } = leavesRoot(path) ? { text: undefined } : onDisk(repo, path);
    const found = text === undefined ? undefined : readBlueprint(text, path).blueprint;
    if (!found) say("warning", line, `${path} does not exist`, "write it before the claim");
    else if (!found.frozen) {
      say("warning", line, `${path} is not frozen`, "freeze it before the claim");
    }
    return blueprints.set(path, found).get(path);
  };

  for (const item of queue.items) {
    const { id, line } = item;
    const path = blueprintOf(item, queue);
    if (!path && !item.title && !item.scope && !item.done) {
      say("warning", line, `${id} gives its reviewer no goal`, "add a title, scope or dod_ref");
    }
    if ([item.title, item.scope, item.done].some((said) => said?.includes(PLACEHOLDER))) {
      say("error", line, `${id} is not written yet`, "write it, or delete it");
    }
    for (const stray of [...item.files, ...path ? [path] : []].filter(leavesRoot)) {
      say("error", line, `${stray} is not a path in the project`, "write it from the root, with /");
    }
    const blueprint = path && open(path, line);
    for (const part of blueprint ? excerpt(blueprint, item.subset) : []) {
      if (part.text === undefined) {
        say("error", line, `${path} has no ${part.id}`, "correct the id");
      }
    }
  }
  const cap = queue.maxItems ?? DEFAULT_MAX_ITEMS;
  if (cap > 0 && queue.items.length > cap) {
    const fix = `split the plan, or put \`max_items: ${queue.items.length}\` in the frontmatter`;
    say("warning", 1, `${queue.items.length} items trip the breaker, which allows ${cap}`, fix);
  }
  return problems.sort((a, b) => a.line - b.line);
}
