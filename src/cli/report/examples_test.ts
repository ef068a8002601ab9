import assert from "node:assert/strict";
import { locate, wordsOf } from "../../testing/command-lines.ts";
import { helpFor } from "../help.ts";
import { parse } from "../parse.ts";
import { program } from "../program.ts";
import { placesUnder } from "./tree.ts";

Deno.test("every command's help ends with an example of it that its own options accept", async () => {
  const places = await placesUnder(program);
  assert.ok(places.length > 80, "the walk reaches the verbs of groups");
  const faults = [];
  for (const { path, node } of places) {
    const line = (await helpFor(["dualring", ...path], node)).split("\nExample:\n")[1];
    try {
      const [name, ...words] = wordsOf(line.slice(line.indexOf("dualring ")));
      const { place, command, rest } = locate(places, words);
      assert.equal(name, "dualring");
      // An alias shares its command's example, and a group shows one of its verbs.
      const below = "verbs" in node && path.every((word, at) => place.path[at] === word);
      assert.ok(below || place.node.example === node.example, "it is of another command");
      assert.ok(command, "it names no verb");
      parse(place.path.join(" "), command, rest);
    } catch (error) {
      faults.push(`${path.join(" ")}: ${line?.trim()}: ${error.message}`);
    }
  }
  assert.deepEqual(faults, []);
});
