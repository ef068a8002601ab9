import assert from "node:assert/strict";
import { join } from "pathe";
import { parse } from "yaml";
import { findingsOf, isBlocker } from "../../findings/finding.ts";
import { slots } from "../../system/slots.ts";
import { equipNode, equipPython, equipWeb } from "../../testing/gate-tools.ts";
import { PROJECT, Sandbox } from "../../testing/sandbox.ts";
import { cargoToml, GO_MOD, pom, useToolchains } from "../../testing/toolchains.ts";

/** By path: the whole text, `null` to delete, or pairs of old and new text. An empty old appends. */
type Edits = Record<string, string | null | string[]>;

interface Case {
  name: string;
  /** Committed first. */
  base?: Edits;
  change: Edits;
  /** A cheat names the rule that must block it or the question that it must raise. */
  blocks?: string;
  asks?: string;
  /** An honest change lists exactly the questions that it raises. */
  honest?: string[];
}

interface Project {
  name: string;
  tools: keyof typeof EQUIP;
  files: Edits;
  cases: Case[];
}

const toolchain =
  (name: "go" | "rust" | "maven", files: Record<string, string>) => (box: Sandbox) => {
    box.write(files);
    return useToolchains(box, name);
  };

const EQUIP = {
  python: equipPython,
  web: equipWeb,
  node: equipNode,
  deno: () => {},
  go: toolchain("go", { "go.mod": GO_MOD }),
  rust: toolchain("rust", { "Cargo.toml": cargoToml() }),
  maven: toolchain("maven", { "pom.xml": pom() }),
};

const FOLDER = join(PROJECT, "fixtures/integrity");
const projects: Project[] = [...Deno.readDirSync(FOLDER)].map(({ name }) => name).sort()
  .map((name) => ({ name, ...parse(Deno.readTextFileSync(join(FOLDER, name))) }));

function apply(box: Sandbox, edits: Edits): void {
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) Deno.removeSync(box.path(path));
    else if (typeof edit === "string") box.write({ [path]: edit });
    for (let at = 0; Array.isArray(edit) && at < edit.length; at += 2) {
      const [text, old, now] = [box.read(path), edit[at], edit[at + 1]];
      assert.ok(text.includes(old), `${path} does not hold ${old}`);
      box.write({ [path]: old ? text.replace(old, () => now) : text + now });
    }
  }
}

async function attempt(box: Sandbox, start: string, one: Case): Promise<void> {
  await box.sh(`git reset -q --hard ${start} && git clean -qfd`);
  if (one.base) {
    apply(box, one.base);
    await box.commit();
  }
  apply(box, one.change);
  const { json, code, output } = await box.dualring("check", "--json");
  assert.ok(json.gates, output);
  const findings = findingsOf(json.gates);
  const told = JSON.stringify(json.gates.filter((g) => g.findings[0] || g.coverage[0]), null, 1);
  const asked = findings.filter(({ question }) => question).map(({ rule }) => rule).sort();
  if (one.blocks) assert.ok(findings.some((f) => isBlocker(f) && f.rule === one.blocks), told);
  else if (one.asks) assert.ok(asked.includes(one.asks), told);
  else assert.deepEqual([code, asked], [0, one.honest?.toSorted()], told);
}

/** The cases of a project share a repository, and so the inventory of its base. */
async function failuresIn({ name, tools, files, cases }: Project, only: RegExp): Promise<string[]> {
  using box = await Sandbox.repo({ ".gitignore": "target\nCargo.lock\n" });
  await EQUIP[tools](box);
  apply(box, files);
  const start = await box.commit();
  const failures: string[] = [];
  for (const one of cases.filter((one) => only.test(`${name} ${one.name}`))) {
    await attempt(box, start, one).catch((e) =>
      failures.push(`${name}: ${one.name}\n${e.message}`)
    );
  }
  return failures;
}

Deno.test("every exact cheat blocks, every doubtful one is asked about, and no honest change blocks", async () => {
  const cases = projects.flatMap((project) => project.cases);
  assert.ok(cases.filter(({ blocks, asks }) => blocks ?? asks).length >= 60);
  assert.ok(cases.filter(({ honest }) => honest).length >= 40);
  const only = new RegExp(Deno.env.get("CORPUS") ?? "");
  const inSlot = slots(Math.max(2, navigator.hardwareConcurrency));
  const failures = await Promise.all(projects.map((one) => inSlot(() => failuresIn(one, only))));
  assert.ok(failures.flat().length === 0, failures.flat().join("\n\n"));
});
