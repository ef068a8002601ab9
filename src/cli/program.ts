import { anchorCommands } from "./anchors/commands.ts";
import { group } from "./command.ts";
import { factoryCommands } from "./factory/commands.ts";
import { gateCommands } from "./gates/commands.ts";
import { lowerCommands, taskCommands } from "./loop/commands.ts";
import { planCommands } from "./plan/commands.ts";
import { reportCommands } from "./report/commands.ts";
import { reviewCommands } from "./review/commands.ts";
import { setupCommands } from "./setup/commands.ts";

export const program = group({
  summary: "A change converges only when the gates and a review have passed on the same tree.",
  example: "dualring arm",
  verbs: {
    ...setupCommands,
    ...taskCommands,
    ...reviewCommands,
    ...reportCommands,
    ...anchorCommands,
    ...gateCommands,
    ...planCommands,
    ...factoryCommands,
    ...lowerCommands,
  },
});
