import { join } from "pathe";
import { stat } from "./files.ts";

const windows = Deno.build.os === "windows";

export const PATH_SEPARATOR = windows ? ";" : ":";

export const searchPath = (): string[] =>
  (Deno.env.get("PATH") ?? "").split(PATH_SEPARATOR).filter(Boolean);

function isExecutable(path: string): boolean {
  try {
    const info = stat(path);
    return info?.isFile === true && (windows || ((info.mode ?? 0) & 0o111) !== 0);
  } catch {
    return false; // A folder on PATH that we may not read holds nothing for us.
  }
}

/** The first executable of that name in the folders, which default to PATH. */
export function which(name: string, folders: readonly string[] = searchPath()): string | undefined {
  const names = windows ? [".exe", ".cmd", ".bat"].map((ending) => name + ending) : [name];
  return folders.flatMap((folder) => names.map((file) => join(folder, file))).find(isExecutable);
}
