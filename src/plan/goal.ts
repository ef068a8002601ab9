import { type Blueprint, parseBlueprint } from "../anchors/blueprint.ts";
import { onDisk } from "../anchors/forms.ts";
import { itemOf } from "../anchors/mapping.ts";
import type { Repo } from "../git/repo.ts";
import type { Definition, Queue } from "./state.ts";

/** The blueprint that an item rests on, whole or in part. */
export const blueprintOf = (item: Definition, queue: Pick<Queue, "blueprint">) =>
  item.blueprint ?? (item.subset.length > 0 ? queue.blueprint : undefined);

/** Each id of a subset with its text, or with none if the blueprint lacks it. */
export function excerpt(blueprint: Blueprint | undefined, subset: readonly string[]) {
  const { useCases = [], criteria = [], nfrs = [] } = blueprint ?? {};
  const texts = new Map([...useCases, ...criteria, ...nfrs].map(({ id, text }) => [id, text]));
  return subset.map((id) => ({ id, text: texts.get(itemOf(id)?.id ?? id) }));
}

/**
 * What an item's task is reviewed against. A part of a blueprint is quoted in the goal, since a
 * review against the whole would miss the other items' criteria.
 */
export function intentOf(
  repo: Repo,
  item: Definition,
  queue: Pick<Queue, "blueprint" | "planRef">,
) {
  const path = blueprintOf(item, queue);
  const text = path && item.subset.length > 0 ? onDisk(repo, path).text : undefined;
  const quoted = excerpt(path && text ? parseBlueprint(text, path) : undefined, item.subset);
  const goal = [
    item.title ?? item.id,
    item.scope && `Scope: ${item.scope}`,
    item.done && `Done when: ${item.done}`,
    (queue.planRef || item.source) && `Source: ${[queue.planRef, item.source].join(" ").trim()}`,
    ...quoted.map(({ id, text }) => text ? `${id}: ${text}` : `Covers ${id}`),
    ...item.decisions.map(({ id, question, resolution }) =>
      resolution && `Decided (${question ?? id}): ${resolution}`
    ),
  ].filter(Boolean).join("\n");
  return { goal, blueprint: item.subset.length > 0 ? undefined : path };
}
