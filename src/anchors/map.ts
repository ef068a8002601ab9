import type { Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { printable, someOf } from "../system/text.ts";
import { parseBlueprint } from "./blueprint.ts";
import { onDisk } from "./forms.ts";
import { itemOf, pairOf, withPair } from "./mapping.ts";
import { breachOf, isFrozen } from "./rule.ts";
import { requireIntact } from "./standing.ts";
import { alone, noteAsFrozen, rewrite } from "./write.ts";

const LONGEST_TEST = 1000;

/** Maps a criterion to tests, and gives the pairs that were not there yet. */
export const mapTests = (
  repo: Repo,
  path: string,
  criterion: string,
  tests: readonly string[],
  bases: readonly string[] = [],
) =>
  alone(repo, async (): Promise<string[]> => {
    const now = onDisk(repo, path);
    await requireIntact(repo, now, bases);
    if (now.text === undefined) throw badInput(`${path} does not exist`, "check the spelling");
    const { criteria, mapping } = parseBlueprint(now.text, path);
    const item = itemOf(criterion);
    if (!item || item.rest || !criteria.some(({ id }) => id === item.id)) {
      throw badInput(
        `${path} has no criterion ${JSON.stringify(criterion)}`,
        `name one of ${someOf(criteria.map(({ id }) => id), 12)}`,
      );
    }
    const unfit = (test: string) =>
      !test || test.length > LONGEST_TEST || printable(test) !== test ||
      /[\n\u2028\u2029]/.test(test);
    if (tests.some((test) => unfit(test.trim()))) {
      throw badInput(
        `A test's id is one line of 1 to ${LONGEST_TEST} characters`,
        "name it as its runner does, such as tests/test_cart.py::test_total",
      );
    }
    const known = new Set(mapping.map(pairOf));
    const bare = (test: string) => test.trim().replace(/^`([^`]+)`$/, "$1");
    const added = [
      ...new Set(tests.map((test) => pairOf({ criterion: item.id, test: bare(test) }))),
    ]
      .filter((pair) => !known.has(pair));
    if (added.length === 0) return added;
    const text = added.reduce(withPair, now.text);
    const grown = parseBlueprint(text, path).mapping.length === mapping.length + added.length;
    if (!grown || (isFrozen(now) && breachOf(now, { ...now, text }))) {
      throw refused(
        `The end of ${path} lies inside a code block or a comment`,
        "add the mapping section by hand, above it",
      );
    }
    rewrite(repo, path, text);
    if (isFrozen(now)) await noteAsFrozen(repo, path);
    return added;
  });
