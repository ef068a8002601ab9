import { listGates } from "../../gates/inventory.ts";
import type { GateListing } from "../../gates/schema.ts";
import { findRepo } from "../../git/repo.ts";
import { checkRequest } from "../../loop/check.ts";
import { situate } from "../../loop/situation.ts";
import { command } from "../command.ts";
import { plainTable } from "../table.ts";

/** A tool that runs in more folders than this gets one row. `--json` has them all. */
const MOST_FOLDERS = 4;

const HEADINGS = {
  runs: "Runs when a change reaches it",
  missing: "Adopted but not installed, so a check cannot pass",
  off: 'Does not run. To adopt one, configure it, or name it under "gates.tools" in dualring.jsonc',
};

function section(heading: string, gates: readonly GateListing[]): string[] {
  if (gates.length === 0) return [];
  const rows = [...Map.groupBy(gates, ({ tool }) => tool).values()].flatMap((same) => {
    const shown = same.length > MOST_FOLDERS ? same.slice(0, 1) : same;
    const more = same.length - shown.length;
    return shown.map((
      { gate, kind, why, install },
    ) => [more > 0 ? `${gate} and ${more} more` : gate, kind, why, install]);
  });
  return [`${heading}:\n${plainTable(rows).replace(/^/gm, "  ")}`];
}

/** The gates by whether they run, each with its reason and any command that installs it. */
export const describeGates = (gates: readonly GateListing[]): string =>
  Object.entries(HEADINGS)
    .flatMap(([state, heading]) => section(heading, gates.filter((gate) => gate.state === state)))
    .join("\n\n") ||
  'No known language is here. Add your own gates under "gates.custom" in dualring.jsonc.';

export default command({
  summary: "Show which gates run here and why, which do not, and how to install them",
  example: "dualring gate list",
  async run() {
    const { repo, tree, config } = await checkRequest(await situate(findRepo()));
    const gates = await listGates(repo, tree, config);
    return { json: { gates }, text: describeGates(gates) };
  },
});
