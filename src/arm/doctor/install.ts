import { dirname } from "pathe";
import { run } from "../../system/process.ts";
import { NESTED, VERSION } from "../../system/self.ts";
import { oneLine, shellWord } from "../../system/text.ts";
import { which } from "../../system/which.ts";
import type { Check } from "../schema.ts";
import { fail, ok, warn } from "./check.ts";

const LEAST_GIT = [2, 38] as const;

const versionOf = async (program: string, cwd: string) =>
  oneLine((await run([program, "--version"], { cwd, timeoutMs: 20_000 })).stdout);

/** Hooks and agents call `dualring` by name, so that is the one that counts. */
export async function checkPath(cwd: string): Promise<Check[]> {
  const found = which("dualring");
  if (!found) {
    // The launcher lies one folder above the runtime that it starts.
    const own = which("dualring", [dirname(Deno.execPath()), dirname(dirname(Deno.execPath()))]);
    const folder = own ? shellWord(dirname(own)) : "<its folder>";
    const fix =
      `add \`export PATH=${folder}:"$PATH"\` to your shell's profile, and restart the host`;
    return [fail("PATH", "dualring is not on PATH, so no hook can run", fix)];
  }
  const said = await versionOf(found, cwd);
  if (said === `dualring ${VERSION}`) return [ok("PATH", `${said}, at ${found}`)];
  const detail = `hooks run ${found}, which says "${said}", and this is ${VERSION}`;
  return [(said ? warn : fail)("version", detail, `replace or remove ${found}`)];
}

export async function checkGit(cwd: string): Promise<Check[]> {
  const said = await versionOf("git", cwd);
  const [major = 0, minor = 0] = /\d+\.\d+/.exec(said)?.[0].split(".").map(Number) ?? [];
  const recent = (major - LEAST_GIT[0] || minor - LEAST_GIT[1]) >= 0;
  const fix = `install git ${LEAST_GIT.join(".")} or later`;
  return [recent ? ok("git", said) : fail("git", said || "git does not start", fix)];
}

export const checkNesting = (): Check[] =>
  Deno.env.get(NESTED)
    ? [fail("environment", `${NESTED} is set, which turns every hook off`, `unset ${NESTED}`)]
    : [];
