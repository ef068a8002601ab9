import assert from "node:assert/strict";
import { sample } from "../testing/sample.ts";

Deno.test("old private objects go once no task is open, but none that is still needed", async () => {
  using box = await sample();
  const age = () =>
    box.sh(
      "find .dualring/git/objects .dualring/tidied .dualring/*.tmp -exec touch -t 202001010000 {} +",
    );
  const isStored = async (text: string) => {
    const id = await box.sh("git hash-object --stdin", { stdin: text });
    return await box.sh(`ls .dualring/git/objects/${id.slice(0, 2)}/${id.slice(2)} || :`) !== "";
  };
  // While its ref cannot be made in `.git`, a snapshot lives in the state folder alone.
  box.write({
    ".git/refs/dualring": "",
    "deep/kept.txt": "kept\r\n",
    ".gitattributes": "* text\n",
  });
  const { id, backend } = (await box.expect(0, "snapshot", "create", "s", "--json")).json;
  assert.equal(backend, "copy");
  box.write({ "deep/kept.txt": "passing\n", ".dualring/report.json.1.tmp": "" });
  await box.expect(0, "check");
  box.write({ "deep/kept.txt": "present\n" });
  await box.expect(0, "start", "t", "--goal", "Say two");
  await age();
  await box.expect(0, "check");
  assert.ok(await isStored("passing\n"));

  await box.expect(0, "abandon");
  await age();
  await box.expect(0, "check");
  assert.deepEqual([await isStored("passing\n"), await isStored("present\n")], [false, true]);
  assert.equal(await box.sh("find .dualring -name '*.tmp'"), "");
  await box.expect(0, "snapshot", "restore", id);
  assert.equal(box.read("deep/kept.txt"), "kept\r\n");
});
