import assert from "node:assert/strict";
import type { GateResult } from "../findings/schema.ts";
import { type Files, Sandbox } from "./sandbox.ts";

/** A small project that adopts one tool, with an edit that the tool accepts and one it does not. */
export interface Sample {
  tool: string;
  /** Makes the real tool available. It runs after the base is committed. */
  equip(box: Sandbox): Promise<void> | void;
  base: Files;
  clean: Files;
  /** Written over the clean edit. */
  faulty: Files;
  /** Matches "file:line rule" of a finding that the faulty edit must give. */
  finding: RegExp;
  /** The finding only warns. */
  advisory?: boolean;
  /** Written after the fault is committed. It leaves the fault in place, and must not block. */
  later?: Files;
}

/** Runs one gate through the built command, and gives its exit status and result. */
export async function gateIn(box: Sandbox, name: string) {
  const called = await box.dualring("gate", name, "--json");
  const gate: GateResult = called.json.gates?.[0] ?? assert.fail(called.output);
  const places = gate.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
  return { code: called.code, gate, places, output: called.output };
}

/** Registers a test for each sample. */
export function proveSamples(samples: readonly Sample[]): void {
  for (const { tool, equip, base, clean, faulty, finding, advisory, later } of samples) {
    Deno.test(`the real ${tool} accepts a clean edit and finds a planted fault`, async () => {
      using box = await Sandbox.repo(base);
      await equip(box);
      box.write(clean);
      const before = await box.sh("git status --porcelain -uall");
      const good = await gateIn(box, tool);
      assert.deepEqual([good.code, good.places], [0, []], good.output);
      assert.doesNotMatch(
        good.gate.coverage.join(),
        /did not run|not adopted|no tests ran|not run/,
      );
      assert.equal(await box.sh("git status --porcelain -uall"), before, "it left files behind");

      box.write(faulty);
      const bad = await gateIn(box, tool);
      assert.equal(bad.code, advisory ? 0 : 1, bad.output);
      assert.ok(bad.places.some((place) => finding.test(place)), bad.output);
      assert.doesNotMatch(bad.gate.coverage.join(), /could not run/);
      if (!later) return;

      await box.commit();
      box.write(later);
      const old = await gateIn(box, tool);
      assert.equal(old.code, 0, old.output);
    });
  }
}
