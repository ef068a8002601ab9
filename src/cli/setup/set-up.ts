import { type Arming, type ArmRequest, planArming } from "../../arm/arm.ts";
import { attempt } from "../../arm/doctor/check.ts";
import { checkSwitches } from "../../arm/doctor/hosts.ts";
import { checkPath } from "../../arm/doctor/install.ts";
import { gatesOf } from "../../arm/doctor/project.ts";
import { OFFERS } from "../../arm/languages.ts";
import { install, type Installation, planTools } from "../../arm/tools.ts";
import type { Repo } from "../../git/repo.ts";
import { HOSTS } from "../../hosts/setups.ts";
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
    ...hosts.flatMap((name) => checkSwitches(repo, name)),
  ].filter(({ status }) => status !== "ok");
  const advice = adviceFor(arming);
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
  ].filter(Boolean).join("\n\n");
  const { kept } = changes;
  return {
    json: { applied: !dryRun, hosts, changes: files, kept, tools, gates, advice, problems },
    text,
    exit: tools.some(({ failure }) => failure) ? EXIT["could-not-run"] : EXIT.pass,
  };
}
