import assert from "node:assert/strict";
import { join } from "pathe";
import { exists, listDirectory, readText } from "../system/files.ts";
import type { Sample } from "../testing/samples.ts";
import { PROJECT } from "../testing/sandbox.ts";
import { REGISTRY } from "./registry.ts";

const TOOLS = join(PROJECT, "src/gates/tools");
const folders = listDirectory(TOOLS).filter(({ isDirectory }) => isDirectory)
  .map(({ name }) => join(TOOLS, name));

const entries = await Promise.all(
  REGISTRY.map(async (entry) => ({ entry, language: (await entry.load()).default })),
);
const definitions = entries.flatMap((
  { language },
) => [...language.tools, ...language.runners ?? []]);
const samples: Sample[] = (await Promise.all(
  folders.map((folder) => join(folder, "samples.ts")).filter(exists)
    .map(async (file) => (await import(file)).default),
)).flat();
const docs = listDirectory(join(PROJECT, "docs")).filter(({ name }) => name.endsWith(".md"))
  .flatMap(({ name }) => readText(join(PROJECT, "docs", name))?.split("\n") ?? []);

Deno.test("every language folder is in the registry, and its samples are run", async () => {
  for (const folder of folders.filter((one) => exists(join(one, "index.ts")))) {
    const { default: language } = await import(join(folder, "index.ts"));
    assert.ok(entries.some((row) => row.language === language), `${folder} is not registered`);
    if (!exists(join(folder, "samples.ts"))) continue;
    assert.match(readText(join(folder, "samples_real_test.ts")) ?? "", /proveSamples/, folder);
  }
});

Deno.test("every tool has its own name, a sample, a way to install it and a row in the docs", () => {
  const names = definitions.map(({ name }) => name);
  assert.deepEqual(names, [...new Set(names)]);
  const faults = definitions.flatMap(({ name, unverified, program, install, after = [] }) => {
    const row = docs.find((line) => new RegExp(`^\\| \`${name}\` +\\|`).test(line));
    return [
      !unverified && !samples.some(({ tool }) => tool === name) && "has no sample",
      program && !install && "has no install hint",
      !after.every((other) => names.includes(other)) && "runs after an unknown tool",
      !row && "has no row in the docs",
      row && /not run against the real tool/i.test(row) !== Boolean(unverified) &&
      "has a row that is wrong about the real tool",
    ].filter(Boolean).map((fault) => `${name} ${fault}`);
  });
  assert.deepEqual(faults, []);
});

Deno.test("every tool can be called, and every tool for single files is loaded after an edit", () => {
  for (const { entry, language } of entries) {
    assert.ok(!language.runners?.length || language.tests || language.inlineTests, language.name);
    for (const tool of language.tools) {
      assert.ok(tool.examine ?? (tool.args && tool.parse), `${tool.name} cannot be called`);
      if (tool.kind === "format") assert.ok(tool.stdin && tool.fix, `${tool.name} cannot format`);
      if (tool.scope !== "file" || tool.checkOnly) continue;
      const written = samples.filter((sample) => sample.tool === tool.name)
        .flatMap(({ faulty }) => Object.keys(faulty)).filter((file) => tool.files.test(file));
      assert.ok(entry.files && written.every((file) => entry.files?.test(file)), tool.name);
    }
  }
});
