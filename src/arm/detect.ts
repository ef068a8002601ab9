import { join } from "pathe";
import type { Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS } from "../hosts/setups.ts";
import { exists } from "../system/files.ts";
import { which } from "../system/which.ts";

/** The hosts that are installed or have left files in the repository. With none, the likeliest. */
export function detectHosts(repo: Repo): HostName[] {
  const has = (path: string) => exists(join(repo.root, path));
  const found = HOST_NAMES.filter((name) =>
    HOSTS[name].traces.some(has) || HOSTS[name].programs.some((program) => which(program))
  );
  return found.length > 0 ? found : has("AGENTS.md") ? ["claude", "codex"] : ["claude"];
}
