import { anchorKind } from "../../anchors/kinds.ts";
import { mapTests } from "../../anchors/map.ts";
import { itemOf } from "../../anchors/mapping.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { targetOf } from "./target.ts";

const example = "dualring blueprint map AC-1 tests/test_login.py::test_wrong_password";

export default command({
  summary: "Record which tests prove a criterion",
  details: "The words are [FILE] CRITERION TEST...; without FILE it is the open task's " +
    "blueprint. This works on a frozen blueprint. Only a revision takes a pair back.",
  example,
  operands: ["<words...>"],
  async run([words]) {
    const named = itemOf(words[0] ?? "")?.rest !== "";
    const [criterion, ...tests] = named ? words.slice(1) : words;
    if (!criterion || tests.length === 0) {
      throw badInput("blueprint map: name a criterion and a test", `for example: ${example}`);
    }
    const { repo, path, bases } = targetOf(named ? words[0] : undefined);
    if ((anchorKind(path) ?? "blueprint") !== "blueprint") {
      throw badInput(`${path} is not a blueprint`, "name a *.blueprint.md file");
    }
    const added = await mapTests(repo, path, criterion, tests, bases);
    return {
      json: { file: path, added },
      text: added.map((pair) => `Mapped ${pair}`).join("\n") || "Mapped already.",
    };
  },
});
