import { basename } from "pathe";
import type { Suite } from "../tests/suite.ts";
import { dialectOf } from "./code/tokens.ts";
import type { Edit } from "./edits.ts";

const NOT_DATA =
  /[-.]lock(\.\w+)?$|\.(md|rst|sum|sh)$|(^|\/)(\.?[^./]*|requirements[^/]*|[jt]sconfig[^/]*)$/i;
const MOST_DATA_FILES = 100;
const MOST_READ = 3000;

/**
 * The changed data files that tests name and the product does not, such as expected output that
 * lies outside the tests' folder.
 */
export function readOnlyByTests(
  { ring, language }: Suite,
  edits: readonly Edit[],
  isForTests: (path: string) => boolean,
): Set<string> {
  const data = edits.filter(({ path, status }) =>
    status === "modified" && !dialectOf(path) && !NOT_DATA.test(path) && !isForTests(path) &&
    !language.sources.test(path) && !language.markers.includes(basename(path))
  ).map(({ path }) => path).slice(0, MOST_DATA_FILES);
  const namedBy = (paths: readonly string[], tests: boolean) => {
    if (paths.length === 0) return new Set<string>();
    const files = ring.projects.paths
      .filter((path) => language.sources.test(path) && isForTests(path) === tests);
    return new Set(
      files.slice(0, MOST_READ).flatMap((file) => {
        const text = ring.head.read(file) ?? "";
        // The product may put a name together, so its stem is enough.
        return paths.filter((path) => {
          const name = tests ? basename(path) : basename(path).replace(/\.\w+$/, "");
          return [...`"'\`/`].some((before) => text.includes(before + name));
        });
      }),
    );
  };
  const named = namedBy(data, true);
  return named.difference(namedBy([...named], false));
}
