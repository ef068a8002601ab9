import { signature } from "./files.ts";

export const VERSION = "0.1.0";

/** What the shipped program may do. It opens no socket. */
export const PERMISSIONS = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--deny-net",
  "--no-prompt",
];

/** How Deno runs the bundle: the user's project must not configure it. */
export const RUN_FLAGS = ["run", "--no-config", "--no-lock", "--no-npm", ...PERMISSIONS];

/** Set for the tools and reviewers that dualring starts, so that their hooks do nothing. */
export const NESTED = "DUALRING_NESTED";

const mainFile = () => decodeURIComponent(Deno.mainModule.replace(/^file:\/\/(\/(?=\w:))?/, ""));

/** The argv that starts this same program again. */
export const selfCommand = (): string[] =>
  Deno.build.standalone ? [Deno.execPath()] : [Deno.execPath(), ...RUN_FLAGS, mainFile()];

let build: string | undefined;

/** Differs between builds. Derived files carry it, so an upgrade never reads an old shape. */
export const buildId = (): string =>
  build ??= signature(Deno.build.standalone ? Deno.execPath() : mainFile());
