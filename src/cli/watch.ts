import { pause } from "../system/pause.ts";
import type { Output } from "./command.ts";
import { printRaw, printText } from "./print.ts";

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** Shows a view again whenever it changes, until a signal ends the program. With `json`, a line each. */
export async function watch(
  look: () => Promise<Output>,
  json: boolean,
  everyMs = 1000,
): Promise<never> {
  for (let shown = "";; await pause(everyMs)) {
    const output = await look();
    const text = json ? JSON.stringify(output.json) : output.text ?? "";
    if (text === shown) continue;
    if (!json && Deno.stdout.isTerminal()) printRaw(CLEAR_SCREEN);
    (json ? printRaw : printText)(shown = text);
  }
}
