import { dirname, join } from "pathe";
import { exists, listDirectory, writeAtomic } from "../../../system/files.ts";
import { which } from "../../../system/which.ts";
import { lcovCoverage } from "../../formats/lcov.ts";
import type { LineCoverage, TestCall } from "../../tests/run.ts";

export interface Meter {
  env: Record<string, string>;
  read(executables: readonly string[]): Promise<LineCoverage | undefined>;
}

/** LLVM's two tools in the version of the compiler's own LLVM, since the profile format changes. */
async function llvmTools(call: TestCall): Promise<[string, string] | undefined> {
  const ask = async (program: string, ...args: string[]) =>
    (await call.exec(args, { program: [program] })).stdout.trim();
  const bundled = join(dirname(await ask("rustc", "--print=target-libdir")), "bin");
  const [profdata, cov] = ["llvm-profdata", "llvm-cov"].map((name) =>
    Deno.env.get(name.toUpperCase().replace("-", "_")) ?? which(name, [bundled]) ?? which(name)
  );
  if (!profdata || !cov) return undefined;
  const major = (text: string) => /LLVM version:? (\d+)/.exec(text)?.[1];
  const same = major(await ask(cov, "--version")) === major(await ask("rustc", "-vV"));
  return same ? [profdata, cov] : undefined;
}

/** Instruments the workspace's own crates only, so that dependencies need no second build. */
export async function coverageMeter(call: TestCall): Promise<Meter | undefined> {
  const files = call.coverage?.map((file) => join(call.root, file)).filter(exists) ?? [];
  const tools = files.length > 0 ? await llvmTools(call) : undefined;
  if (!tools) return undefined;
  const [wrapper, raw] = [join(call.cache, "instrument"), join(call.temp, "profiles")];
  if (!exists(wrapper)) writeAtomic(wrapper, '#!/bin/sh\nexec "$@" -Cinstrument-coverage\n', 0o755);
  return {
    env: { RUSTC_WORKSPACE_WRAPPER: wrapper, LLVM_PROFILE_FILE: join(raw, "%4m.profraw") },
    async read(executables) {
      if (listDirectory(raw).length === 0) return undefined;
      const merged = join(call.temp, "all.profdata");
      await call.exec(["merge", "-sparse", raw, "-o", merged], { program: [tools[0]] });
      const { code, stdout } = await call.exec([
        ...["export", "-format=lcov", "-skip-functions", `-instr-profile=${merged}`],
        ...executables.map((path, at) => at > 0 ? `-object=${path}` : path),
        ...files,
      ], { program: [tools[1]] });
      return code === 0 ? lcovCoverage(stdout) : undefined;
    },
  };
}
