import { join } from "pathe";
import { readText, writeAtomic } from "../../../system/files.ts";
import { lines } from "../../../system/text.ts";
import { which } from "../../../system/which.ts";
import { configured, scripted } from "../../site.ts";
import { runsOf } from "../edits.ts";
import type { Engine, Target } from "./engine.ts";

/** A patch that adds the changed lines, which is how cargo-mutants is told about them. */
function patchOf({ local, lines: changed }: Target, text: string): string {
  const rows = lines(text);
  let added = 0;
  const hunks = runsOf(changed).map(([first, last]) => {
    const body = rows.slice(first - 1, last).map((row) => `+${row}\n`);
    const header = `@@ -${first - 1 - added},0 +${first},${body.length} @@\n`;
    added += body.length;
    return header + body.join("");
  });
  return `--- a/${local}\n+++ b/${local}\n${hunks.join("")}`;
}

export const cargoMutants: Engine = {
  name: "cargo-mutants",
  language: "Rust",
  adopted: (site) =>
    configured(site, [".cargo/mutants.toml"]) ?? configured(site, ["Cargo.toml"], /^mutants\b/m) ??
      scripted(site, /cargo mutants/),
  program() {
    const found = which("cargo-mutants");
    return found ? [found, "mutants"] : undefined;
  },
  install: "cargo install --locked cargo-mutants",
  idle: /No mutants/i,
  args(call, targets) {
    const patch = join(call.temp, "changed.diff");
    writeAtomic(patch, targets.map((one) => patchOf(one, call.read(one.local) ?? "")).join(""));
    return ["--in-place", "--workspace", "--in-diff", patch, "--output", call.temp];
  },
  tried: ({ temp }) =>
    ["missed", "caught", "timeout", "unviable"].flatMap((fate) =>
      [...(readText(join(temp, "mutants.out", `${fate}.txt`)) ?? "")
        .matchAll(/^(.+?):(\d+)(?::\d+)?: (.+)/gm)]
        .map(([, file = "", line, change = ""]) => ({
          file,
          line: Number(line),
          change,
          survived: fate === "missed",
        }))
    ),
};
