import { parse, type ParseError, type ParseOptions } from "jsonc-parser";
import { dirname, join } from "pathe";
import { marksOf } from "../../gates/rules/marks.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import { fieldsOf } from "../../hosts/hook-adapter.ts";
import type { HostName } from "../../hosts/hook-adapters.ts";
import { lastFired } from "../../hosts/sessions.ts";
import { HOSTS, settingsFiles } from "../../hosts/setups.ts";
import { exists, readText } from "../../system/files.ts";
import { plural, someOf } from "../../system/text.ts";
import { which } from "../../system/which.ts";
import { agentFiles } from "../agent-files.ts";
import { wiredFiles } from "../hooks.ts";
import type { Check } from "../schema.ts";
import { wire } from "../settings.ts";
import { attempt, fail, ok, warn } from "./check.ts";
import { checkLoginShell, checkTrust } from "./codex.ts";
import { flawsOf, installedIn } from "./handlers.ts";
import { inHome } from "./home.ts";
import { probe } from "./probe.ts";

const textOf = (repo: Repo, file: string) =>
  readText(file.startsWith("~") ? inHome(file) : join(repo.root, file));

const everyFile = (name: HostName) => [...settingsFiles(name), ...HOSTS[name].switches];

/** Whether the user has turned the plugin on for the host. */
export const hasPlugin = (repo: Repo, name: HostName): boolean =>
  everyFile(name).some((file) =>
    /"dualring@[^"]*"\s*(:\s*true|\]\s*enabled\s*=\s*true)/.test(textOf(repo, file) ?? "")
  );

function faultsIn(text: string, options: ParseOptions): number {
  const errors: ParseError[] = [];
  parse(text.replace(/^\ufeff/, ""), errors, options);
  return errors.length;
}

const HAS = {
  "a comment": (text: string) => faultsIn(text, { disallowComments: true }) > faultsIn(text, {}),
  "a trailing comma": (text: string) =>
    faultsIn(text, {}) > faultsIn(text, { allowTrailingComma: true }),
  "a byte order mark": (text: string) => text.startsWith("\ufeff"),
};

/** The checkout whose hooks the host runs in this worktree. */
export function checkoutFor(repo: Repo, name: HostName): Repo {
  const { mainCheckout } = HOSTS[name];
  if (!mainCheckout || !repo.git || repo.git.dir === repo.git.common) return repo;
  const main = findRepo(dirname(repo.git.common));
  const ownWill = mainCheckout === "also" && wiredFiles(repo, name).length > 0;
  return ownWill || main.git?.dir !== repo.git.common ? repo : main;
}

/** Settings that stop the host from running hooks that are in order themselves. */
export function checkSwitches(repo: Repo, name: HostName): Check[] {
  const { title, rejects, misfits } = HOSTS[name];
  const off = everyFile(name).flatMap((file) =>
    marksOf(file, textOf(repo, file)).off.map((key) =>
      fail(title, `hooks are disabled by ${key} in ${file}`, `remove ${key} from ${file}`)
    )
  );
  const unread = wiredFiles(repo, name).flatMap((file) =>
    rejects.filter((what) => HAS[what](Deno.readTextFileSync(join(repo.root, file))))
      .map((what) => fail(title, `it cannot read ${file}, which has ${what}`, "make it plain JSON"))
  );
  const dropped = wiredFiles(repo, name).flatMap((file) =>
    misfits?.(fieldsOf(parse(textOf(repo, file) ?? ""))).map((what) =>
      fail(title, `it ignores all of ${file}, which has ${what}`, "correct or remove that key")
    ) ?? []
  );
  const { root } = checkoutFor(repo, name);
  if (root !== repo.root && wiredFiles({ ...repo, root }, name).length === 0) {
    const fix = `run \`dualring arm --host ${name}\` in ${root}`;
    off.push(fail(title, "in a linked worktree it runs the main checkout's hooks", fix));
  }
  return [...off, ...unread, ...dropped];
}

/** Hooks that someone has edited so that the host skips them or does not wait. arm keeps those. */
export function checkEdits(repo: Repo, name: HostName): Check[] {
  const host = HOSTS[name];
  const fix = `undo that edit; or delete the hook and run \`dualring arm --host ${name}\``;
  return flawsOf(host, installedIn(repo, wiredFiles(repo, name)))
    .map(({ detail, fatal }) => (fatal ? fail : warn)(host.title, detail, fix));
}

/** Where `dualring review` cannot start a reviewer itself, it hands the work to this role. */
function checkReviewerRole(repo: Repo, name: HostName): Check[] {
  const host = HOSTS[name];
  const [file] = agentFiles(host).find(([path]) => /\/dualring-reviewer\.\w+$/.test(path)) ?? [];
  // Only Claude Code takes roles from a plugin.
  if (!file || exists(join(repo.root, file)) || (name === "claude" && hasPlugin(repo, name))) {
    return [];
  }
  const detail = `${file} is missing, so no subagent can review`;
  return [warn(host.title, detail, `dualring arm --host ${name}`)];
}

async function checkHooks(repo: Repo, name: HostName): Promise<Check[]> {
  const host = HOSTS[name];
  const { title, settings } = host;
  const again = `dualring arm --host ${name}`;
  const files = wiredFiles(repo, name);
  if (files.length === 0) {
    return [
      hasPlugin(repo, name)
        ? ok(title, "the plugin brings the hooks")
        : fail(title, "no hooks are installed", again),
    ];
  }
  // It refuses a shape for which the host would drop the whole file.
  for (const file of files) wire(textOf(repo, file), file, host);
  const hooks = installedIn(repo, files);
  const missing = Object.keys(host.hooks()).filter((e) => !hooks.some(({ event }) => event === e));
  if (missing.length > 0) return [fail(title, `no hook for ${someOf(missing)}`, again)];
  const fault = await probe(repo, host, hooks);
  if (fault) {
    const fix = which("dualring")
      ? `delete that hook from ${files.join(" and ")}, and run \`${again}\``
      : "put dualring on PATH";
    return [fail(title, fault, fix)];
  }
  const works = ok(title, `${plural(hooks.length, "hook")} in ${files.join(" and ")} ran`);
  if (!settings.personal || files.includes(settings.personal)) return [works];
  return [works, warn(title, `started in a subfolder, it does not read ${settings.shared}`, again)];
}

function checkFired(repo: Repo, name: HostName): Check {
  const { title, firstRun } = HOSTS[name];
  const at = lastFired(repo, name);
  return at
    ? ok(title, `a hook last fired at ${at.toISOString().replace(/\.\d+/, "")}`)
    : warn(title, "no hook has fired here yet", firstRun ?? "start a new session here");
}

export async function checkHost(repo: Repo, name: HostName): Promise<Check[]> {
  const { title } = HOSTS[name];
  const steps = [
    () => checkSwitches(repo, name),
    () => checkHooks(checkoutFor(repo, name), name),
    () => checkEdits(checkoutFor(repo, name), name),
    () => checkReviewerRole(repo, name),
    ...name === "codex"
      ? [() => checkTrust(checkoutFor(repo, name)), () => checkLoginShell(repo)]
      : [],
    () => [checkFired(repo, name)],
  ];
  return (await Promise.all(steps.map((step) => attempt(title, step)))).flat();
}
