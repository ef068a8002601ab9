import { join } from "pathe";
import { mapFew } from "../../system/slots.ts";
import { noReport } from "../call.ts";
import { unformatted } from "../formats/lines.ts";
import type { Call, Issue } from "../tool.ts";

/**
 * Examines files with a formatter that reads stdin and prints the result. `syntaxErrors` reads what
 * it says of a text that it rejects.
 */
export const byFiltering = (
  args: (file: string, call: Call) => string[],
  syntaxErrors: (stderr: string) => Issue[],
) => ({
  stdin: args,
  async examine(call: Call): Promise<Issue[]> {
    const found = await mapFew(call.files, async (file) => {
      const stdin = Deno.readTextFileSync(join(call.cwd, file)).replace(/^\ufeff/, "");
      const output = await call.exec(args(file, call), { stdin });
      if (output.code !== 0) {
        const errors = syntaxErrors(output.stderr);
        if (errors.length === 0) throw noReport("the formatter", output);
        return errors.map((error) => ({ ...error, file }));
      }
      if (output.stdout === stdin) return [];
      const made = output.stdout.split("\n");
      return [unformatted(file, stdin.split("\n").findIndex((row, at) => row !== made[at]) + 1)];
    });
    return found.flat();
  },
});
