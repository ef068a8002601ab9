import assert from "node:assert/strict";
import { join } from "pathe";
import { parse } from "yaml";
import { program } from "../cli/program.ts";
import { placesUnder } from "../cli/report/tree.ts";
import { REVIEWER_ROLE } from "../review/role.ts";
import { listDirectory } from "../system/files.ts";
import { locate, wordsOf } from "../testing/command-lines.ts";
import { PROJECT } from "../testing/sandbox.ts";
import { PLUGIN_FILES } from "./plugin-files.ts";

const MOST_WORDS = 12_000;

const files = Object.entries(PLUGIN_FILES).map(([path, text]) => (
  { path, text, ...parse(text.split(/^---$/m)[1]) }
));
const named = (name) => files.find((file) => file.name === name);

const filesUnder = (folder) =>
  listDirectory(join(PROJECT, "plugin", folder)).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesUnder(`${folder}/${name}`) : `${folder}/${name}`
  );

/** What a text names that the program lacks. A flag alone is of a command in its paragraph. */
function unknownIn(text, places) {
  const unknown = [];
  for (const paragraph of text.split("\n\n")) {
    const spans = Array.from(paragraph.matchAll(/`([^`\n]+)`|^ *(dualring .*)$/gm), (found) => (
      wordsOf(found[1] ?? found[2])
    ));
    const calls = spans.filter(([first]) => first === "dualring")
      .map((words) => ({ words, ...locate(places, words.slice(1)) }));
    const checkFlags = (words, among) =>
      words.forEach((word, at) => {
        if (!word.startsWith("--")) return;
        const option = among.flatMap(({ place }) => place.options).find(([flag]) => flag === word);
        const [choices, value] = [option?.[1].choices, words[at + 1]];
        if (!option) unknown.push(word);
        else if (choices && /^\w/.test(value ?? "") && !choices.includes(value)) {
          unknown.push(value);
        }
      });
    for (const call of calls) {
      const strayVerb = "verbs" in call.place.node && /^[a-z]/.test(call.rest[0] ?? "");
      if (strayVerb) unknown.push(call.words.join(" "));
      else checkFlags(call.rest, [call]);
    }
    for (const words of spans) if (words[0]?.startsWith("--")) checkFlags(words, calls);
  }
  return unknown;
}

Deno.test("arm embeds exactly the plugin's skills and roles, each under its own name", () => {
  assert.deepEqual(
    Object.keys(PLUGIN_FILES).sort(),
    [...filesUnder("skills"), ...filesUnder("agents")].sort(),
  );
  for (const { path, text, name, description } of files) {
    assert.equal(text, Deno.readTextFileSync(join(PROJECT, "plugin", path)));
    assert.ok([`skills/${name}/SKILL.md`, `agents/${name}.md`].includes(path), path);
    assert.match(description, /^[^<>\n]{40,400}$/, path);
  }
  assert.equal(new Set(files.map(({ name }) => name)).size, files.length);
});

Deno.test("all skills and roles together stay under 12,000 words", () => {
  const words = files.flatMap(({ text }) => text.match(/\S+/g)).length;
  assert.ok(words < MOST_WORDS, `${words} words`);
});

Deno.test("every command, flag, skill and role that they name exists", async () => {
  const places = await placesUnder(program);
  assert.deepEqual(
    unknownIn(
      "`dualring plan fly`, `dualring done --now`, `dualring review --via x`, `--goal`",
      places,
    ),
    ["dualring plan fly", "--now", "x", "--goal"],
  );
  for (const { path, text } of files) {
    assert.deepEqual(unknownIn(text, places), [], path);
    for (const name of text.match(/\bdualring-[a-z-]+/g)) {
      assert.ok(named(name), `${path}: ${name}`);
    }
  }
});

Deno.test("a reviewer has only tools that read", () => {
  assert.ok(named(REVIEWER_ROLE));
  for (const { name, tools } of files.filter(({ name }) => name.endsWith("reviewer"))) {
    assert.equal(tools, "Read, Grep, Glob", name);
  }
});

Deno.test("both skills that dispatch builders hold the same table, and a skill names every role", () => {
  const table = (name) => named(name).text.match(/\| The work is[^]*?\n\n/)[0].replace(/\s+/g, " ");
  assert.equal(table("dualring-converge"), table("dualring-planned-work"));
  const skills = files.filter(({ path }) => path.startsWith("skills/")).map(({ text }) => text);
  for (const { name, path } of files.filter(({ path }) => path.startsWith("agents/"))) {
    assert.ok(skills.some((text) => text.includes(`\`${name}\``)), path);
  }
});
