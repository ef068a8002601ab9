import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { fields, userGit } from "../src/git/git.ts";
import { readText } from "../src/system/files.ts";
import { PROJECT } from "../src/testing/sandbox.ts";

/** Top first. A folder imports only from itself and from those after it. */
const LAYERS = [
  ...["main.ts", "cli", "arm", "hosts", "hooks", "report", "factory", "plan", "review", "loop"],
  ...["gates", "anchors", "config", "findings", "git", "system"],
];

const isTestCode = (path) => /_test\.ts$|^src\/testing\/|\/samples\.ts$/.test(path);

/** Each import of each source file, static or not, as [file, what it names]. */
async function imports() {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "src/*.ts"];
  return fields(await userGit(PROJECT)(listing)).filter((file) => !isTestCode(file)).flatMap((
    file,
  ) =>
    [...(readText(join(PROJECT, file)) ?? "").matchAll(
      /(?:^(?:import|export|\}) .*?from |\bimport\(\s*)"([^"]+)"/gm,
    )]
      .map(([, name]) => [file, name.startsWith(".") ? join(dirname(file), name) : name])
  );
}

Deno.test("imports point only down the layers", async () => {
  const rank = (path) => LAYERS.indexOf(path.split("/")[1]);
  const inner = (await imports()).filter(([, name]) => name.startsWith("src/"));
  assert.ok(inner.length > 500);
  const upward = inner.filter(([file, name]) =>
    rank(file) < 0 || rank(name) < rank(file) || isTestCode(name)
  );
  assert.deepEqual(upward, []);
});

Deno.test("the command and table libraries stay inside src/cli", async () => {
  const users = (await imports()).filter(([, name]) => ["commander", "cli-table3"].includes(name));
  assert.ok(users.length > 0);
  assert.deepEqual(users.filter(([file]) => !file.startsWith("src/cli/")), []);
});
