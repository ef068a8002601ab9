import { type Arming, type ArmRequest, planArming } from "../../arm/arm.ts";
import { foundHosts } from "../../arm/detect.ts";
import { attempt } from "../../arm/doctor/check.ts";
import { checkEdits, checkSwitches } from "../../arm/doctor/hosts.ts";
import { checkPath } from "../../arm/doctor/install.ts";
import { gatesOf } from "../../arm/doctor/project.ts";
import { OFFERS } from "../../arm/languages.ts";
import { install, type Installation, planTools } from "../../arm/tools.ts";
import type { GateListing } from "../../gates/schema.ts";
import type { Repo } from "../../git/repo.ts";
import type { HostName } from "../../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/setups.ts";
import { EXIT } from "../../system/errors.ts";
import { someOf } from "../../system/text.ts";
import { which } from "../../system/which.ts";
import type { Output } from "../command.ts";
import { describeGates } from "../gates/list.ts";
import { note } from "../print.ts";
import { describeChanges, describeChecks } from "./describe.ts";

interface Manner {
  /** The languages to add tools for; empty for all, absent for none. */
  tools: readonly string[] | undefined;
  dryRun: boolean;
}

type Installed = Installation & { failure?: string | undefined };

const where = ({ packages, dir }: Installation) => `${packages.join(", ")} to ${dir || "the root"}`;

/** Says when the hosts were a guess, and names those that are here and were left out. */
function otherHosts(found: readonly HostName[], armed: readonly HostName[], named: boolean) {
  if (found.length === 0 && !named) {
    const choices = HOST_NAMES.filter((name) => !armed.includes(name)).join("|");
    return [`No host was found on PATH or here. For another: dualring arm --host ${choices}`];
  }
  return found.filter((name) => !armed.includes(name))
    .map((name) => `${HOSTS[name].title} is here too. To add it: dualring arm --host ${name}`);
}

/** An installed linter with no config runs no more than it did before. */
function stillOff(tools: readonly Installed[], gates: readonly GateListing[]): string[] {
  const added = tools.flatMap(({ packages, failure }) => failure ? [] : packages);
  const off = gates
    .filter(({ tool, kind, state }) => state === "off" && kind !== "tests" && added.includes(tool))
    .map(({ tool }) => tool);
  return off.length > 0 ? [`Added, but off until configured: ${someOf(off)}.`] : [];
}

function adviceFor({ hosts, neutral, projects }: Arming): string[] {
  const offers = new Set(projects.all.flatMap(({ language }) => OFFERS[language.name] ?? []));
  const servers = [...offers].map(({ server: [program, how] }) =>
    `\n  ${program}: ${which(program) ? "installed" : how}`
  );
  return [
    neutral.length > 0 &&
    `Layering is not enforced yet. Describe your layers in ${someOf(neutral)}.`,
    servers.length > 0 &&
    `Turn a language server on in your host, and the agent sees type errors as it edits:${
      servers.join("")
    }`,
    ...hosts.map((name) => HOSTS[name].advice),
  ].filter((line) => typeof line === "string");
}

export async function setUp(repo: Repo, request: ArmRequest, manner: Manner): Promise<Output> {
  const { dryRun } = manner;
  const found = foundHosts(repo);
  const arming = await planArming(repo, request);
  const { hosts, changes, projects } = arming;
  const tools: Installed[] = manner.tools ? planTools(repo, projects, manner.tools) : [];
  // It refuses a config that names an unknown tool, while nothing has changed yet.
  let gates = await gatesOf(repo);
  if (!dryRun) await arming.apply();
  for (const one of dryRun ? [] : tools) {
    note(`Adding ${where(one)}`);
    one.failure = await install(repo, one);
  }
  if (!dryRun && tools.length > 0) gates = await gatesOf(repo);
  const problems = [
    ...await attempt("PATH", () => checkPath(repo.root)),
    ...hosts.flatMap((name) => [...checkSwitches(repo, name), ...checkEdits(repo, name)]),
  ].filter(({ status }) => status !== "ok");
  const advice = [
    ...adviceFor(arming),
    ...dryRun ? [] : stillOff(tools, gates),
    ...otherHosts(found, hosts, !!request.hosts?.length),
  ];
  const files = changes.list();
  const titles = hosts.map((name) => HOSTS[name].title).join(", ");
  const heading = dryRun
    ? `Arming for ${titles} would do this. Nothing was changed.`
    : `Armed for ${titles}.${files.length > 0 ? "" : " Nothing needed to change."}`;
  const added = tools.map((one) =>
    one.failure ? `  could not add ${where(one)}: ${one.failure}` : `  add    ${where(one)}`
  );
  const text = [
    [heading, ...describeChanges(changes), ...added].join("\n"),
    describeGates(gates),
    advice.join("\n"),
    describeChecks(problems),
    !dryRun && files.length > 0 && problems.length === 0 &&
    `Next: ${
        repo.git ? "commit what git shows, " : ""
      }start a new agent session and ask for a change. ` +
      "`dualring doctor` checks the set-up.",
  ].filter(Boolean).join("\n\n");
  const { kept } = changes;
  return {
    json: { applied: !dryRun, hosts, changes: files, kept, tools, gates, advice, problems },
    text,
    exit: tools.some(({ failure }) => failure) ? EXIT["could-not-run"] : EXIT.pass,
  };
}
