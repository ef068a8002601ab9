import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { fields, userGit } from "../src/git/git.ts";
import { exists, readText } from "../src/system/files.ts";
import { PROJECT } from "../src/testing/sandbox.ts";

const read = (file) => readText(join(PROJECT, file));
const pages = async (...patterns) =>
  fields(await userGit(PROJECT)(["ls-files", "-z", ...patterns]));

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)$/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

Deno.test("every link in the manual leads to a file and a heading that exist", async () => {
  const broken = [];
  for (const page of await pages(":(glob)*.md", ":(glob)docs/*.md")) {
    for (
      const [link, file, anchor] of read(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)
    ) {
      const target = file ? join(dirname(page), file) : page;
      const found = exists(join(PROJECT, target)) &&
        (!anchor || anchorsOf(read(target)).includes(anchor));
      if (!found) broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});

Deno.test("the README lists every page, and the architecture every dependency", async () => {
  for (const page of await pages(":(glob)docs/*.md")) {
    assert.ok(read("README.md").includes(page), page);
  }
  for (const name of Object.keys(JSON.parse(read("deno.json")).imports)) {
    assert.ok(
      name.startsWith("@types/") || read("docs/architecture.md").includes(`\`${name}\``),
      name,
    );
  }
});

Deno.test("every property test is awaited, since one that is not cannot fail", async () => {
  const unawaited = (await pages("*_test.ts")).filter((file) =>
    /^\s*fc\.assert\(/m.test(read(file))
  );
  assert.deepEqual(unawaited, []);
});
