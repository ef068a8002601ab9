import type { FactoryConfig } from "../config/sections/factory.ts";
import type { Transcript } from "../system/agent.ts";

/** A role after its aliases are resolved. */
export interface Route {
  backend: string;
  model: string;
  effort?: string | undefined;
}

/** One end of a tool call, as an agent's output stream shows it. */
export interface ToolEvent {
  id: string;
  /** The shell command, or the tool's name and input. Absent where the call ends. */
  command?: string;
}

/** The tool events in one parsed line of a stream. */
export type ToolReader = (event: Readonly<Record<string, unknown>>) => ToolEvent[];

export interface LaunchRequest extends Route {
  cwd: string;
  sandbox: FactoryConfig["sandbox"];
  /** Whether the agent works inside dualring's hooks. */
  hooks: boolean;
  extraArgs: readonly string[];
}

/** How to run one host as an agent that reads its prompt on stdin and may edit its worktree. */
export interface BuilderHost {
  argv(request: LaunchRequest): string[] | Promise<string[]>;
  readTools: ToolReader;
  /** What an output stream, or the end of one, has said. */
  transcript(stream: string): Transcript;
}

/** The hosts by backend name. The factory is handed them, and imports none. */
export type BuilderHosts = Readonly<Record<string, BuilderHost>>;

/** Reads the stream of whichever host wrote it. */
export const toolReaderOf = (hosts: BuilderHosts): ToolReader => (event) =>
  Object.values(hosts).flatMap((host) => host.readTools(event));
