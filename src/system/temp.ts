import { onInterrupt } from "./cleanup.ts";
import { remove } from "./files.ts";

/** Gives a step a private folder, which goes when the step ends or a signal ends the program. */
export async function withTempFolder<T>(step: (folder: string) => Promise<T>): Promise<T> {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "dualring-" }));
  const withdraw = onInterrupt(() => remove(folder));
  try {
    return await step(folder);
  } finally {
    withdraw();
    remove(folder);
  }
}
