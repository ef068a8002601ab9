import type { BuilderHost, LaunchRequest, ToolEvent } from "../../factory/agents.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../stream.ts";
import { codexStream } from "./stream.ts";

const setting = (key: string, value: unknown) => ["-c", `${key}=${JSON.stringify(value)}`];

function argv({ model, effort, sandbox, hooks, extraArgs }: LaunchRequest): string[] {
  return [
    ...["codex", "exec", "--json", "--model", model],
    ...["--sandbox", sandbox === "full" ? "danger-full-access" : "workspace-write"],
    ...setting("sandbox_workspace_write.network_access", sandbox !== "workspace"),
    ...setting("approval_policy", "never"),
    ...setting("features.hooks", hooks),
    ...setting("features.unbounded_connection_retries", false),
    ...effort ? setting("model_reasoning_effort", effort) : [],
    ...extraArgs,
  ];
}

function readTools(event: Fields): ToolEvent[] {
  const item = fieldsOf(event.item);
  const id = stringOf(item.id);
  if (event.type === "item.completed") return [{ id }];
  if (event.type !== "item.started" || item.type === "todo_list") return [];
  // The stream does not show what an edit changed, so two edits never count as the same call.
  const paths = listOf(item.changes).map((change) => stringOf(fieldsOf(change).path));
  const other = [stringOf(item.type), ...paths, `(${id})`].join(" ");
  return [{ id, command: stringOf(item.command) || other }];
}

export const codexBuilder: BuilderHost = {
  argv,
  readTools,
  transcript(stream) {
    const reader = codexStream();
    reader.feed(stream);
    return reader.end();
  },
};
