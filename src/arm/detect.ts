import { join } from "pathe";
import type { Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS } from "../hosts/setups.ts";
import { exists } from "../system/files.ts";
import { which } from "../system/which.ts";

/** The hosts that are installed or have left files in the repository. */
export const foundHosts = ({ root }: Repo): HostName[] =>
  HOST_NAMES.filter((name) =>
    HOSTS[name].traces.some((path) => exists(join(root, path))) ||
    HOSTS[name].programs.some((program) => which(program))
  );

/** The hosts that are found, or with none the likeliest. */
export function detectHosts(repo: Repo): HostName[] {
  const found = foundHosts(repo);
  if (found.length > 0) return found;
  return exists(join(repo.root, "AGENTS.md")) ? ["claude", "codex"] : ["claude"];
}
