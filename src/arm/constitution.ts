import type { HostSetup } from "../hosts/setup.ts";
import { blockIn, MARKUP, withBlock } from "./blocks.ts";
import type { Changes } from "./changes.ts";

// Every paragraph and item is one short line, which no Markdown formatter would wrap otherwise.

const WORKFLOW = `
## Working with dualring

A feature or a fix is done only when \`dualring done\` says so.

- Start it with \`dualring start <task> --goal TEXT\`.
- Then run \`dualring check\`, \`dualring review\` and \`dualring done\`.
- \`dualring status\` always names the next step.
- If you are stuck or need a person, run \`dualring pause --why TEXT\`.
- The \`dualring-converge\` skill has the rest. A typo-sized edit needs no task.
- Where \`dualring\` is not installed, say so and work without it.

`;

const CONSTITUTION = `## L1 Constitution

The reviewer blocks a change that breaks one of these. Add your own.

- Imports keep their direction: no new cycle, and none into a higher layer.
- New behaviour has a test that fails without it.
- No test, lint rule or type is weakened to make a check pass.
- An error is handled or passed on, never swallowed.
- No secret is written into code, a log or a commit.
- A frozen blueprint changes only when a person revises it.

`;

/** Every name that an instructions file has by default. */
export const INSTRUCTION_FILES = [
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  "AGENTS.md",
  "AGENTS.override.md",
  "GEMINI.md",
];

/** Tells the agent how to work, in the file that its host reads. A project's own rules stand. */
export function provideInstructions(changes: Changes, host: HostSetup): void {
  const path = host.instructions((name) => changes.read(name));
  const text = changes.read(path);
  const { from = 0, to = 0, edited } = blockIn(text) ?? {};
  if (edited) return changes.keep(path, "you edited dualring's section");
  const own = /^#{1,6}[ \t].*\bconstitution\b/im.test(
    text ? text.slice(0, from) + text.slice(to) : "",
  );
  changes.write(path, withBlock(text, own ? WORKFLOW : WORKFLOW + CONSTITUTION, MARKUP));
}
