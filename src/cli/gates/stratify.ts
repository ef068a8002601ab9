import { loadConfig } from "../../config/load.ts";
import { stratify } from "../../gates/stratify.ts";
import { findRepo } from "../../git/repo.ts";
import { command } from "../command.ts";
import { rootRelative } from "../loop/opening.ts";

export default command({
  summary: "Commit a file's formatting by itself, and keep the edit uncommitted on top",
  details: "The commit holds HEAD's version of the file, formatted. Other files are not touched.",
  example: "dualring stratify src/legacy.py",
  operands: ["<file>"],
  async run([given]) {
    const repo = findRepo();
    const done = await stratify(repo, await loadConfig(repo), rootRelative(repo, given));
    const text = done.commit
      ? `Committed ${done.commit.slice(0, 10)}: style: format ${done.file}. ` +
        "Your edit is formatted too, and is still uncommitted."
      : `${done.file} is formatted at HEAD, so it needs no format-only commit.`;
    return { json: done, text };
  },
});
