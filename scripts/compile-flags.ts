import { join } from "pathe";
import { listDirectory } from "../src/system/files.ts";
import { PERMISSIONS } from "../src/system/self.ts";

/** `deno compile` for the bundle in a folder. It cannot see what loads on demand, so it is told. */
export const compileFlags = (lib: string): string[] => [
  ...["compile", "--quiet", "--no-config", "--no-check", "--no-npm", ...PERMISSIONS],
  ...listDirectory(lib).filter(({ name }) => name.endsWith(".js"))
    .map(({ name }) => `--include=${join(lib, name)}`),
];
