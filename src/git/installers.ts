import { join } from "pathe";
import { exists } from "../system/files.ts";

/** A lockfile, the folder that shows that the user installs from it, and how to do the same. */
const INSTALLERS = [
  ["package-lock.json", "node_modules", "npm ci --prefer-offline --no-audit --no-fund"],
  ["pnpm-lock.yaml", "node_modules", "pnpm install --frozen-lockfile --prefer-offline"],
  ["yarn.lock", "node_modules", "yarn install --frozen-lockfile"],
  ["bun.lock", "node_modules", "bun install --frozen-lockfile"],
  ["uv.lock", ".venv", "uv sync --frozen"],
] as const;

/** The dependency folders that the user's checkout has and a new worktree lacks. */
export function missingDependencies(home: string, worktree: string) {
  const folders = [...new Set(INSTALLERS.map(([, folder]) => folder))]
    .filter((folder) => exists(join(home, folder)) && !exists(join(worktree, folder)));
  return folders.map((folder) => ({
    folder,
    install: INSTALLERS.find(([lock, into]) => into === folder && exists(join(worktree, lock)))
      ?.[2],
  }));
}
