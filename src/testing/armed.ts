import { join } from "pathe";
import { HOST_NAMES } from "../hosts/setups.ts";
import { listDirectory } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import type { Sandbox } from "./sandbox.ts";

export const EVERY_HOST = HOST_NAMES.flatMap((name) => ["--host", name]);

/** Every file, folder and link of a sandbox's repository, with its mode and content. */
export function everythingIn(box: Sandbox, folder = "."): Record<string, string> {
  const entries = listDirectory(box.path(folder)).flatMap(({ name, isDirectory, isSymlink }) => {
    const path = join(folder, name);
    if (/^\.git\/(index|objects)$/.test(path)) return [];
    if (isDirectory) return [[path, "folder"], ...Object.entries(everythingIn(box, path))];
    const file = box.path(path);
    const content = isSymlink ? Deno.readLinkSync(file) : digest(Deno.readFileSync(file));
    return [[path, `${Deno.lstatSync(file).mode} ${content}`]];
  });
  return Object.fromEntries(entries);
}
