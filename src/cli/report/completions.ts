import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { program } from "../program.ts";
import { SHELLS } from "./shells.ts";
import { placesUnder } from "./tree.ts";

export default command({
  summary: "Print the script that completes dualring's commands in a shell",
  details: "bash: source <(dualring completions bash)\n" +
    "zsh:  source <(dualring completions zsh)    # after compinit\n" +
    "fish: dualring completions fish | source",
  example: "dualring completions fish > ~/.config/fish/completions/dualring.fish",
  operands: ["<bash|zsh|fish>"],
  async run([shell]) {
    const write = Object.hasOwn(SHELLS, shell) ? SHELLS[shell] : undefined;
    if (!write) {
      throw badInput(
        `There are no completions for ${JSON.stringify(shell)}`,
        `dualring completions ${Object.keys(SHELLS).join("|")}`,
      );
    }
    const script = write(await placesUnder(program));
    return { json: { shell, script }, raw: script };
  },
});
