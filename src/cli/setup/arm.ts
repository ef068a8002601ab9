import { LANGUAGE_KEYS, SCAFFOLDS } from "../../arm/languages.ts";
import { findRepo } from "../../git/repo.ts";
import { HOST_NAMES } from "../../hosts/setups.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { revert } from "./revert.ts";
import { setUp } from "./set-up.ts";

const KNOWN = Object.keys(SCAFFOLDS);

function scaffoldsIn(names: string | undefined, asked: boolean): string[] {
  if (names === undefined) return asked ? KNOWN : [];
  if (!asked) {
    throw badInput(
      `arm: unexpected argument ${JSON.stringify(names)}`,
      "run it in the project's folder; name a host with --host",
    );
  }
  const list = names.split(",").map((name) => name.trim().toLowerCase()).filter(Boolean);
  const unknown = list.find((name) => !KNOWN.includes(name));
  if (unknown === undefined) return list;
  throw badInput(`arm: there is no config ${JSON.stringify(unknown)}`, `use ${KNOWN.join(", ")}`);
}

export default command({
  summary: "Set this repository up for your agent hosts, or take that back",
  details: "It writes dualring.jsonc, each host's hooks, skills, roles and instructions, and " +
    "neutral templates. It never replaces a file of yours. Run it again after an upgrade.",
  example: "dualring arm --host claude",
  operands: ["[configs]"],
  options: {
    "host": { help: "by default, those found", value: "HOST", choices: HOST_NAMES, type: "list" },
    "shared": { help: "put the hooks in files that are committed" },
    "with-tools": { help: "add linters as dev dependencies, with the project's package manager" },
    "lang": { help: "only this one's tools", value: "NAME", choices: LANGUAGE_KEYS, type: "list" },
    "scaffold-configs": { help: `add starter configs: ${KNOWN.join(",")}, or those in [configs]` },
    "dry-run": { help: "show what would change, and change nothing" },
    "revert": { help: "show what taking it back would remove" },
    "apply": { help: "with --revert: do it" },
  },
  async run([configs], options) {
    const { host: hosts, shared, lang } = options;
    const clash = (message: string) => badInput(`arm: ${message}`, "dualring arm --help");
    const scaffolds = scaffoldsIn(configs, options["scaffold-configs"]);
    const [withTools, dryRun] = [options["with-tools"], options["dry-run"]];
    if (lang.length > 0 && !withTools) throw clash("--lang needs --with-tools");
    if (options.apply && !options.revert) throw clash("--apply needs --revert");
    if (options.apply && dryRun) throw clash("--apply and --dry-run contradict each other");
    if (!options.revert) {
      const tools = withTools ? lang : undefined;
      return await setUp(findRepo(), { hosts, shared, scaffolds }, { tools, dryRun });
    }
    if (shared || withTools || scaffolds.length > 0) throw clash("--revert adds nothing");
    return await revert(findRepo(), hosts, options.apply);
  },
});
