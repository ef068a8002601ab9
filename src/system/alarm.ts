/**
 * Runs `step` after a time, if the program is still at work then. Returns what calls it off.
 * `setTimeout` would do, but its first use loads Node's timers, which takes a third of a hook's time.
 */
export function alarm(ms: number, step: () => void): () => void {
  const cell = new Int32Array(new SharedArrayBuffer(4));
  let armed = true;
  Promise.resolve(Atomics.waitAsync(cell, 0, 0, ms).value).then(() => armed && step());
  return () => {
    armed = false;
    Atomics.notify(cell, 0);
  };
}
