import { join } from "pathe";
import { installed, installStep, nodeModules, virtualenv } from "./installs.ts";

export const mutmutTools = (): Promise<string> => virtualenv("mutmut==3.10.0", "pytest==9.2.0");

export const strykerTools = (): Promise<string> => nodeModules("@stryker-mutator/core@10.3.0");

/** The folder that holds cargo-mutants. It is built unoptimised, which is far quicker. */
export async function cargoMutantsBin(): Promise<string> {
  const recipe = "cargo-mutants@27.1.0";
  const folder = await installed(
    "cargo",
    recipe,
    (cwd) =>
      installStep(["cargo", "install", "--quiet", "--debug", "--locked", "--root", cwd, recipe], {
        cwd,
        env: { CARGO_PROFILE_DEV_DEBUG: "false" },
      }),
  );
  return join(folder, "bin");
}
