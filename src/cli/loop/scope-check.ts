import { belonging } from "../../git/belonging.ts";
import { changesBetween } from "../../git/diff.ts";
import { treeOf } from "../../git/objects.ts";
import { findRepo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { openTask } from "../../loop/state.ts";
import { readState } from "../../loop/store.ts";
import { EXIT } from "../../system/errors.ts";
import { oneLine, plural } from "../../system/text.ts";
import { command } from "../command.ts";

/** Splits at commas, but not at those inside a glob's braces. */
const items = (lists: readonly string[]) => lists.flatMap((list) => list.split(/,(?![^{]*\})/));

export default command({
  summary: "Check that a change touches only the files that were declared",
  example: "dualring scope-check --task-base HEAD --files-touched 'src/**/*.ts,README.md'",
  options: {
    "task-base": {
      value: "REF",
      required: true,
      help: "a commit, tree or snapshot to measure from",
    },
    "files-touched": { value: "CSV", type: "list", help: "the declared paths, folders and globs" },
    "allow": { value: "CSV", type: "list", help: "globs that are tolerated" },
    "sacred": { value: "CSV", type: "list", help: "globs that no other glob can allow" },
  },
  async run(_, options) {
    const repo = findRepo();
    const base = await treeOf(repo, options["task-base"]);
    const { tree } = await workingTree(repo);
    // What was already there, uncommitted, when a task opened on this commit is not its work.
    const task = openTask(readState(repo));
    const from = task && base === await treeOf(repo, task.head) && task.base;
    const own = from &&
      new Set((await changesBetween(repo, from, tree, { renames: false })).map((c) => c.path));
    const changes = (await changesBetween(repo, base, tree, { renames: false }))
      .filter(({ path }) => !own || own.has(path));
    const sorted = belonging(changes, {
      declared: items(options["files-touched"]),
      allowed: items(options.allow),
      sacred: items(options.sacred),
    });
    const strays = [...sorted.sacred, ...sorted.violations];
    const passed = strays.length === 0;
    const suggestion = passed ? "" : "Undo the changes to these files, or declare them.";
    return {
      json: {
        gate: "scope-check",
        verdict: passed ? "clean" : "flag",
        passed,
        task_base: options["task-base"],
        counts: Object.fromEntries(
          Object.entries(sorted).map(([kind, paths]) => [kind, paths.length]),
        ),
        ...sorted,
        coverage: [],
        suggestion,
      },
      text: passed
        ? `Clean: ${plural(changes.length, "changed file")}, all in scope.`
        : ["Out of scope:", ...strays.map((path) => `- ${oneLine(path)}`), suggestion].join("\n"),
      exit: passed ? EXIT.pass : EXIT.refused,
    };
  },
});
