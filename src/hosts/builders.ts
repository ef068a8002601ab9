import type { BuilderHosts } from "../factory/agents.ts";
import { claudeBuilder } from "./claude/builder.ts";
import { codexBuilder } from "./codex/builder.ts";

export const builderHosts: BuilderHosts = { claude: claudeBuilder, codex: codexBuilder };
