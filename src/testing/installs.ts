import { dirname, join } from "pathe";
import { exists, remove } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { withLock } from "../system/lock.ts";
import { describeEnding, run, type RunOptions } from "../system/process.ts";

const userCache = Deno.env.get("XDG_CACHE_HOME") ?? join(Deno.env.get("HOME") ?? "/tmp", ".cache");

/** Real tools for the tests are kept here, outside the checkout. */
export const TOOL_CACHE = Deno.env.get("DUALRING_TOOL_CACHE") ?? join(userCache, "dualring-tools");

/** Runs one step of an installation. A failure fails the test that needed the tool. */
export async function installStep(argv: string[], options: RunOptions): Promise<string> {
  const result = await run(argv, options);
  if (result.code !== 0) throw new Error(`${argv.join(" ")} ${describeEnding(result)}`);
  return result.stdout.trim();
}

/** The folder that `install` fills, once for each recipe, however many tests ask at a time. */
export function installed(
  kind: string,
  recipe: unknown,
  install: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = join(TOOL_CACHE, `${kind}-${keyOf(recipe, 10)}`);
  Deno.mkdirSync(TOOL_CACHE, { recursive: true });
  return withLock(`${folder}.lock`, async () => {
    if (exists(`${folder}.done`)) return folder;
    remove(folder);
    Deno.mkdirSync(folder);
    await install(folder);
    Deno.writeTextFileSync(`${folder}.done`, JSON.stringify(recipe));
    return folder;
  });
}

/** The `bin` folder of an environment with conda-forge packages, each as `name=version`. */
export async function condaBin(...packages: string[]): Promise<string> {
  const folder = await installed("conda", packages, (cwd) =>
    installStep(
      [
        "micromamba",
        "create",
        "-q",
        "-y",
        "-p",
        join(cwd, "env"),
        "-c",
        "conda-forge",
        ...packages,
      ],
      { cwd },
    ));
  return join(folder, "env/bin");
}

/** The folder of a Node.js that is new enough for every pinned npm tool. */
export const nodeBin = (): Promise<string> => condaBin("nodejs=24");

/** A `node_modules` folder with npm packages, each as `name@version`. */
export async function nodeModules(...packages: string[]): Promise<string> {
  const node = await nodeBin();
  const folder = await installed("npm", packages, (cwd) => {
    Deno.writeTextFileSync(join(cwd, "package.json"), "{}");
    return installStep([join(node, "npm"), "install", "--no-audit", "--no-fund", ...packages], {
      cwd,
      env: { PATH: `${node}:${Deno.env.get("PATH")}` },
    });
  });
  return join(folder, "node_modules");
}

/** A virtualenv with PyPI packages, each as `name==version`. */
export async function virtualenv(...packages: string[]): Promise<string> {
  return await installed("venv", packages, async (cwd) => {
    await installStep(["python3", "-m", "venv", cwd], { cwd: dirname(cwd) });
    await installStep([join(cwd, "bin/pip"), "install", "--quiet", ...packages], { cwd });
  });
}

const HOSTS = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.4",
  gemini: "@google/gemini-cli@0.72.0",
};

/** Folders for PATH that give the pinned, real agent hosts. */
export async function hostPath(...hosts: (keyof typeof HOSTS)[]): Promise<string> {
  const modules = await Promise.all(hosts.map((host) => nodeModules(HOSTS[host])));
  return [...modules.map((folder) => join(folder, ".bin")), await nodeBin()].join(":");
}
