import { pathArgument, shellCommand } from "../system/text.ts";

/** A `blueprint` command on one file, ready to paste. */
export const commandOn = (verb: string, path: string, ...rest: string[]): string =>
  shellCommand(["dualring", "blueprint", verb, pathArgument(path), ...rest]);

export const restoreCommand = (path: string, tree: string | undefined): string =>
  commandOn("restore", path, ...tree ? ["--from", tree.slice(0, 12)] : []);

export const reviseCommand = (path: string, ...rest: string[]): string =>
  commandOn("revise", path, ...rest, "--why", "REASON");
