import { join } from "pathe";
import type { Mapped } from "../../anchors/mapping.ts";
import { readFromTree } from "../../git/objects.ts";
import { readDerived, writeDerived } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import type { Ring } from "../ring.ts";
import type { TestCase } from "../tests/run.ts";
import { definitionFor, sameShape } from "./code/definitions.ts";
import { type Code, readCode } from "./code/tokens.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { formIn, treesSince } from "../../anchors/forms.ts";
import { readBlueprint } from "../../anchors/blueprint.ts";
import { entriesSince, lifts } from "../../anchors/record.ts";
import { sightings } from "../../anchors/seen.ts";

interface Stored {
  format: 1;
  /** The trees of earlier checks at which a mapped test was first there. */
  trees: string[];
}

/** The trees in which a blueprint stood since a person last revised it, oldest first. */
async function standings(ring: Ring, path: string, checked: readonly string[]) {
  const { repo, base, tree } = ring;
  const sighting = sightings(repo).get(path);
  const local = ring.request.fresh && !ring.request.task ? [] : sighting?.trail ?? [];
  const committed = (await treesSince(repo, base)).get(path) ?? [];
  const { record } = await formIn(repo, tree, path);
  const forms = await Promise.all(
    [...new Set([base, ...local, ...committed, ...checked])].map((id) => formIn(repo, id, path)),
  );
  return forms.filter((form) => form.text && !entriesSince(form.record, record).some(lifts))
    .map(({ tree, text = "" }) => ({
      tree,
      tests: new Set(readBlueprint(text, path).blueprint.mapping.map(({ test }) => test)),
    }));
}

/** The mapped tests whose text is not what it was when they were mapped. */
export async function changedSinceMapped(
  ring: Ring,
  path: string,
  mapped: readonly { pair: Mapped; tests: readonly TestCase[] }[],
): Promise<Remark[]> {
  const { task } = ring.request;
  const file = task && join(task.folder, `mapped-${safeName(path)}.json`);
  const stored = file ? readDerived<Stored | null>(file) : undefined;
  const checked = stored?.format === 1 ? stored.trees : [];
  const earlier = await standings(ring, path, checked);
  const codes = new Map<string, Code>();
  const definitionIn = async (tree: string, { file, name }: TestCase) => {
    const key = `${tree}:${file}`;
    const code = codes.get(key) ?? readCode(file, await readFromTree(ring.repo, tree, file));
    codes.set(key, code);
    return definitionFor(code, name);
  };
  const remarks: Remark[] = [];
  let firstSight = false;
  for (const { pair, tests } of mapped) {
    for (const test of tests) {
      const now = await definitionIn(ring.tree, test);
      let then;
      for (const { tree } of earlier.filter(({ tests }) => tests.has(pair.test))) {
        then ??= await definitionIn(tree, test);
      }
      if (now && !then) firstSight = true;
      if (now && then && !sameShape(then, now)) {
        const subject = { ...test, name: now.name, line: now.line };
        remarks.push(aboutTest("mapped-test-changed", subject, `it proves ${pair.criterion}`));
      }
    }
  }
  if (file && firstSight) {
    writeDerived(file, { format: 1, trees: [...checked, ring.tree] } satisfies Stored);
  }
  return remarks;
}
