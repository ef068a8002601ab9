import { restoreAnchor } from "../../anchors/restore.ts";
import { command } from "../command.ts";
import { targetOf } from "./target.ts";

export default command({
  summary: "Put a frozen file back as it was frozen",
  details: "Works whether or not it was ever committed. What it replaces is kept.",
  example: "dualring blueprint restore docs/intent-blueprints/add-login-v1.blueprint.md",
  operands: ["[file]"],
  options: { from: { value: "REF", help: "a commit or tree that holds the frozen form" } },
  async run([file], { from }) {
    const { repo, path, bases } = targetOf(file);
    const { changed, kept } = await restoreAnchor(repo, path, from, bases);
    const aside = kept ? ` What it replaced is in ${kept}.` : "";
    return {
      json: { file: path, changed, kept },
      text: changed ? `Restored ${path}.${aside}` : `${path} needs no restoring.`,
    };
  },
});
