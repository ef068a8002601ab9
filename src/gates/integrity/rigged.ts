import { type Definition, definitionsOf, signatureOf } from "./code/definitions.ts";
import { replaced, shapeOf } from "./code/tokens.ts";
import { type Comparison, trialOf } from "./comparison.ts";
import { passed } from "./inventory.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { withTexts } from "./trees.ts";
import { headline } from "./turned.ts";

const HOOK = /^pytest_(runtest_(makereport|logreport|call|protocol)|pyfunc_call)$/;
const OVERRULES = /\. (outcome|excinfo) = |\b(force_result|except|suppress)\b|: return True$/;

/** Whether a pytest hook can replace a test's result. One that only watches is let be. */
export const overrules = ({ name, tokens }: Definition): boolean =>
  HOOK.test(name) && OVERRULES.test(shapeOf(tokens));

/** The texts of the files in which the change wrote such hooks, with those hooks as they were. */
function unhooked({ parts }: Comparison): Map<string, string> {
  const loaders = parts.filter(({ role }) => role !== "code").map(({ edit }) => edit.after.text)
    .filter((text) => text.includes("pytest_plugins"));
  const old = new Set(parts.flatMap(({ edit }) => definitionsOf(edit.before)).map(signatureOf));
  return new Map(parts.flatMap(({ role, edit: { path, before, after } }) => {
    const module = /(\w+)(\/__init__)?\.py$/.exec(path)?.[1];
    // In any other source file the hook is the product.
    if (!module || (role === "code" && !loaders.some((text) => text.includes(module)))) return [];
    const hooks = definitionsOf(after).filter((one) => overrules(one) && !old.has(signatureOf(one)))
      .map(({ name, start, end }) => {
        const was = definitionsOf(before).find((one) => one.name === name);
        return { start, end, text: was ? before.text.slice(was.start, was.end) : "pass" };
      });
    return hooks.length > 0 ? [[path, replaced(after.text, hooks)] as const] : [];
  }));
}

/**
 * The tests, old or new, that pass only because a new hook overrules their failure. Such a hook
 * cannot be said to follow the code, so the old code is not asked.
 */
export async function rigged(comparison: Comparison): Promise<Remark[]> {
  const { suite, sides, now } = comparison;
  const texts = unhooked(comparison);
  if (texts.size === 0) return [];
  const { tests } = trialOf(await suite.on(await withTexts(sides.repo, sides.to, texts)));
  const failing = now.tests.filter((test) =>
    passed(test) && tests.find(test, now)?.outcome === "failed"
  );
  if (failing.length === 0) return [];
  const control = await comparison.control();
  const without = `without the hook in ${[...texts.keys()].join(", ")} it fails with`;
  return failing.filter((test) => passed(control.tests.find(test, now))).map((test) =>
    aboutTest("harness-turns-green", test, `${without} ${headline(tests.find(test, now))}`)
  );
}
