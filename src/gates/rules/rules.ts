import { parseJsonc } from "../../config/jsonc.ts";
import type { Draft } from "../../findings/finding.ts";
import { readFromTree } from "../../git/objects.ts";
import { CONFIG_FILE, type Repo } from "../../git/repo.ts";
import { someOf } from "../../system/text.ts";
import { marksOf } from "./marks.ts";
import { HOOK_SETTINGS, weakening, type Wiring, wiringOf } from "./wiring.ts";

export interface RulesRequest {
  repo: Repo;
  base: string;
  tree: string;
  /** The paths that differ between the two. */
  touched: readonly string[];
  /** How the hooks were wired when the task opened. */
  wiring?: Wiring | undefined;
}

const PUT_BACK = "Put it back. If a person made the change, they accept it with `dualring resume`.";

/** A config's meaning, without its comments and layout. */
function meaning(text: string | undefined): string | undefined {
  try {
    return text === undefined ? undefined : JSON.stringify(parseJsonc(text, CONFIG_FILE));
  } catch {
    return text;
  }
}

/** The keys by which a config can make the gates look at less than they do without one. */
function narrowing(text: string): string[] {
  type Keys = Record<string, unknown>;
  const { gates, integrity } = parseJsonc(text, CONFIG_FILE) as {
    gates?: { tools?: Keys; ignore?: string[] };
    integrity?: Keys;
  };
  return [
    ...Object.entries(gates?.tools ?? {}).filter(([, setting]) => setting !== true)
      .map(([name]) => `gates.tools.${name}`),
    ...gates?.ignore?.length ? ["gates.ignore"] : [],
    ...Object.keys(integrity ?? {}).map((key) => `integrity.${key}`),
  ];
}

/** Findings for a change to the rules that it is judged by: dualring's config and its hooks. */
export async function checkRules(request: RulesRequest): Promise<Draft[]> {
  const { repo, base, tree, touched, wiring } = request;
  const versions = (file: string) =>
    Promise.all([base, tree].map((id) => readFromTree(repo, id, file)));
  const drafts: Draft[] = [];
  const report = (rule: string, file: string, detail: string) =>
    drafts.push({ level: "contestable", rule, file, detail, suggestion: PUT_BACK });

  if (touched.includes(CONFIG_FILE)) {
    const [before, after] = await versions(CONFIG_FILE);
    if (before !== undefined && meaning(before) !== meaning(after)) {
      const how = after === undefined ? "deletes" : "edits";
      report("config-changed", CONFIG_FILE, `The change ${how} the rules that it is judged by.`);
    }
    // With no config at the base, the change's own one judges both sides.
    const keys = before === undefined && after ? narrowing(after) : [];
    if (keys.length > 0) {
      drafts.push({
        level: "question",
        rule: "first-config",
        file: CONFIG_FILE,
        detail: `The change adds the rules that it is judged by, and sets ${someOf(keys)}.`,
        suggestion: "Make sure that these settings hide no fault of this change.",
      });
    }
  }
  const now = wiring && await wiringOf(repo);
  for (const file of HOOK_SETTINGS) {
    let how = now && weakening(wiring[file], now[file]);
    if (how || touched.includes(file)) {
      const [before, after] = await versions(file);
      // A file that is in the trees is judged there, since a pull may have changed it.
      if ((before ?? after) !== undefined) {
        how = weakening(marksOf(file, before), marksOf(file, after));
      }
    }
    if (how) report("hooks-weakened", file, `The change ${how}.`);
  }
  return drafts;
}
