import { marksOf } from "../gates/rules/marks.ts";
import { weakening } from "../gates/rules/wiring.ts";
import { inRepo, realPath, type Repo } from "../git/repo.ts";
import { turnOf } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { readText } from "../system/files.ts";
import { block, type Decision, type EventAt, tell } from "./event.ts";

/** Keeps a host from taking over settings that turn the hooks off while an agent is at work. */
export function onSettings(repo: Repo, { path, session }: EventAt<"settings">): Decision {
  const state = readState(repo);
  if (!turnOf(state, session)?.active) return {};
  const file = inRepo(repo, realPath(path)) ?? path;
  const how = weakening(state.baseline?.wiring[file], marksOf(file, readText(path)));
  if (!how) return {};
  const reason = `a change to ${file} in mid-turn ${how}. This session keeps its hooks.`;
  return { ...block(reason), ...tell(reason) };
}
