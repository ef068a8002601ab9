import type { AgentRunner } from "../system/agent.ts";
import { withTempFolder } from "../system/temp.ts";
import { claudeLaunch } from "./claude/headless.ts";
import { codexLaunch } from "./codex/headless.ts";
import { supervise } from "./supervise.ts";

const LAUNCHES = { claude: claudeLaunch, codex: codexLaunch };

/** Asks a fresh, read-only agent on whichever host the request names. */
export const runAgent: AgentRunner = (request) =>
  withTempFolder((scratch) => supervise(LAUNCHES[request.host](request, scratch), request));
