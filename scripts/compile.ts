/** Compiles the built bundle into one executable. Arguments go to `deno compile`: `--target`. */
import { join, resolve } from "pathe";
import { compileFlags } from "./compile-flags.ts";

const root = resolve(import.meta.dirname ?? ".", "..");
const lib = join(root, "dist/lib");

const { code } = await new Deno.Command(Deno.execPath(), {
  args: [
    ...compileFlags(lib),
    ...["--output", join(root, "dist/release/dualring"), ...Deno.args, join(lib, "main.js")],
  ],
  cwd: lib,
}).spawn().status;
Deno.exit(code);
