import type { Progress } from "../../gates/request.ts";
import { writeAll } from "../../system/files.ts";
import { clip, oneLine } from "../../system/text.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const ERASE = "\r\x1b[K";

export interface ProgressDisplay {
  update(progress: Progress): void;
  close(): void;
}

function columns(): number {
  try {
    return Deno.consoleSize().columns || 80;
  } catch {
    return 80;
  }
}

/** One line on a terminal's stderr that says which gates are running. Silent anywhere else. */
export function progressDisplay(): ProgressDisplay {
  if (!Deno.stderr.isTerminal() || Deno.env.get("TERM") === "dumb") {
    return { update() {}, close() {} };
  }
  const gates = new Map<string, { state: Progress["state"]; since: number }>();
  let frame = 0;
  let timer: ReturnType<typeof setInterval> | undefined;
  const draw = () => {
    const count = (...states: string[]) =>
      [...gates.values()].filter(({ state }) => states.includes(state)).length;
    const running = [...gates].filter(([, { state }]) => state === "running")
      .map(([gate, { since }]) => `${oneLine(gate)} ${Math.floor((Date.now() - since) / 1000)}s`);
    const done = `${gates.size - count("waiting", "running")}/${gates.size}`;
    const failed = count("fail") > 0 ? `, ${count("fail")} failed` : "";
    const line = `${FRAMES[frame++ % FRAMES.length]} ${done}${failed}  ${running.join("  ")}`;
    writeAll(Deno.stderr, ERASE + clip(line, columns() - 1));
  };
  return {
    update({ gate, state }) {
      gates.set(gate, { state, since: Date.now() });
      timer ??= setInterval(draw, FRAME_MS);
    },
    close() {
      clearInterval(timer);
      if (frame > 0) writeAll(Deno.stderr, ERASE);
    },
  };
}
