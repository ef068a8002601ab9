import type { Blueprint } from "../../anchors/blueprint.ts";
import { anchorKind } from "../../anchors/kinds.ts";
import type { Ring } from "../ring.ts";

export interface InForce {
  path: string;
  blueprint: Blueprint;
}

/** The task's blueprint. With none, as in CI, the frozen ones that the change adds or extends. */
export async function blueprintsOf({ request, changes, head }: Ring): Promise<InForce[]> {
  const paths = request.blueprint ? [request.blueprint] : changes
    .filter(({ path, status }) => status !== "renamed" && anchorKind(path) === "blueprint")
    .map(({ path }) => path);
  if (paths.length === 0) return [];
  const { readBlueprint } = await import("../../anchors/blueprint.ts");
  return paths.flatMap((path) => {
    const text = head.read(path);
    const blueprint = text === undefined ? undefined : readBlueprint(text, path).blueprint;
    return blueprint && (blueprint.frozen || request.blueprint) ? { path, blueprint } : [];
  });
}
