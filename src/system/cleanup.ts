const SIGNALS = Deno.build.os === "windows"
  ? { SIGINT: 130 }
  : { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

const steps = new Set<() => void>();
let listening = false;

function interrupted(status: number): never {
  for (const step of [...steps].reverse()) {
    try {
      step();
    } catch {
      // The remaining steps matter more than this one's error.
    }
  }
  Deno.exit(status);
}

/** Runs `step` if a signal ends the program, newest step first. Returns what withdraws it. */
export function onInterrupt(step: () => void): () => void {
  if (!listening) {
    listening = true;
    for (const [signal, status] of Object.entries(SIGNALS)) {
      Deno.addSignalListener(signal as Deno.Signal, () => interrupted(status));
    }
  }
  steps.add(step);
  return () => void steps.delete(step);
}
