import type { Repo } from "../git/repo.ts";
import { noteWork } from "./activity.ts";
import type { Decision, Origin } from "./event.ts";
import { observe } from "./observe.ts";

/** Judges whatever a shell call changed. When that is nothing, it costs one `git status`. */
export async function afterShell(repo: Repo, origin: Origin): Promise<Decision> {
  const { news } = await observe(repo, origin);
  if (news) return await (await import("./judge-news.ts")).judgeNews(news);
  noteWork(repo);
  return {};
}
