import { join } from "pathe";

/** The variables that move a host's folder out of the user's home. */
const MOVED: Record<string, string> = { ".claude": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME" };

/** The real place of a path such as `~/.codex/config.toml`. */
export function inHome(path: string): string {
  const [, folder = "", ...rest] = path.split("/");
  const moved = MOVED[folder] && Deno.env.get(MOVED[folder]);
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "/";
  return join(moved || join(home, folder), ...rest);
}
