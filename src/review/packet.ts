import { dirname, join, normalize } from "pathe";
import { readBlueprint } from "../anchors/blueprint.ts";
import type { ReviewConfig } from "../config/sections/review.ts";
import type { Finding } from "../findings/schema.ts";
import { findObject, readFromTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { showChange, type ShownChange, visibleDiff } from "./change.ts";
import { type Excerpt, type Guidance, guidanceAt } from "./guidance.ts";
import { isWithheld } from "./secrets.ts";

/** What the caller knows about the change. */
export interface Brief {
  base: string;
  tree: string;
  goal?: string | undefined;
  blueprint?: Excerpt | undefined;
  /** The inner ring's history, folded to one line. */
  summary?: string | undefined;
  /** Why the inner ring gave up, and what still blocks it. */
  escalation?: { reason: string; blockers: Finding[] } | undefined;
  questions?: Finding[] | undefined;
  /** Blockers of earlier reviews that no review has closed. */
  open?: Finding[] | undefined;
  /** The tree that the last review saw. */
  reviewed?: string | undefined;
  security: boolean;
}

/** Everything that a reviewer is shown. */
export interface Packet extends Brief {
  change: ShownChange;
  guidance: Guidance;
  /** The ids of the use cases and criteria. */
  criteria: string[];
  design: Excerpt | undefined;
  /** The diff since the last review. */
  fix: string;
  coverage: string[];
}

/** A blueprint names its design from the root, or from its own folder. */
async function designOf(repo: Repo, tree: string, blueprint: string, ref: string) {
  for (const path of [normalize(ref), join(dirname(blueprint), ref)]) {
    const text = isWithheld(path) ? undefined : await readFromTree(repo, tree, path);
    if (text !== undefined) return { path, text };
  }
}

async function fixSince({ reviewed, tree }: Brief, repo: Repo, config: ReviewConfig) {
  if (!reviewed || !await findObject(repo, reviewed, "tree")) return "";
  const { patch } = await visibleDiff(repo, reviewed, tree, config.omit);
  return patch.length <= config.partSize / 2 ? patch : "(Too long to repeat. See the whole diff.)";
}

export async function buildPacket(repo: Repo, brief: Brief, config: ReviewConfig): Promise<Packet> {
  const { base, tree, blueprint } = brief;
  const parsed = blueprint && readBlueprint(blueprint.text, blueprint.path).blueprint;
  const ref = parsed?.visualRef;
  const [change, guidance, fix, design] = await Promise.all([
    showChange(repo, base, tree, config),
    guidanceAt(repo, base, config),
    fixSince(brief, repo, config),
    blueprint && ref ? designOf(repo, tree, blueprint.path, ref) : undefined,
  ]);
  const coverage = [
    ...change.coverage,
    ...guidance.coverage,
    ...change.parts.length > 1 ? [`The diff was reviewed in ${change.parts.length} parts`] : [],
    ...ref && !design ? [`The design ${ref} is not in the tree, so it was not checked`] : [],
  ];
  const criteria = [...parsed?.useCases ?? [], ...parsed?.criteria ?? []].map(({ id }) => id);
  return { ...brief, change, guidance, criteria, design, fix, coverage };
}

export const partFile = (at: number): string => `.dualring/review/part-${at + 1}.diff`;

/** The parts of a split diff as files, so that each part's reviewer can look into the others. */
export const partFiles = ({ change: { parts } }: Packet): Record<string, string> =>
  Object.fromEntries(parts.length > 1 ? parts.map((part, at) => [partFile(at), part]) : []);
