import { resolve } from "pathe";
import { findRepo } from "../../git/repo.ts";
import { progressEventSchema } from "../../review/progress-events.ts";
import { describeProgress, findJournal, progressStatus } from "../../review/progress-status.ts";
import { appendProgress, runsFolder } from "../../review/progress.ts";
import { badInput } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { pause } from "../../system/pause.ts";
import { oneLine } from "../../system/text.ts";
import { command, group } from "../command.ts";
import { note } from "../print.ts";

const FIELDS = new Map(
  progressEventSchema.options.map(({ shape: { type, ...fields } }) => [
    type.value as string,
    Object.keys(fields),
  ]),
);

function eventOf(type: string, pairs: string[]) {
  const hint = `${type} takes --field NAME=VALUE for: ${FIELDS.get(type)?.join(", ")}`;
  const fields = pairs.map((pair) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    if (name && FIELDS.get(type)?.includes(name)) return [name, value];
    throw badInput(`${JSON.stringify(oneLine(pair))} is not a field of ${type}`, hint);
  });
  const parsed = progressEventSchema.safeParse({ ...Object.fromEntries(fields), type });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path: [name], message }) =>
    fields.some(([given]) => given === name)
      ? `${String(name)}: ${message}`
      : `${String(name)} is missing`
  );
  throw badInput(`${type}: ${faults.join("; ")}`, hint);
}

const append = command({
  summary: "Add one event to a progress journal",
  example: "dualring progress append --file run.jsonl --type same-family-spawn --field round=1",
  options: {
    file: { value: "FILE", required: true, help: "the journal" },
    type: { value: "TYPE", required: true, choices: [...FIELDS.keys()], help: "the event" },
    field: { value: "NAME=VALUE", type: "list", help: "one of its fields" },
  },
  run(_, { file, type, field }) {
    const event = eventOf(type, field);
    appendProgress(resolve(file), event);
    return { json: { ok: true, file: resolve(file), event }, text: "" };
  },
});

const WATCH_SECONDS = 2;

const status = command({
  summary: "Show where a review stands",
  details: "PATH is a journal, or a folder that holds one or more; by default this worktree's " +
    "latest review. SECONDS is how often --watch looks.",
  example: "dualring progress status --watch",
  operands: ["[path]", "[seconds]"],
  options: { watch: { help: "keep showing changes, on stderr, until the review ends" } },
  async run([first, second], { watch }) {
    const isInterval = watch && !second && Number(first) > 0 && !exists(resolve(first ?? ""));
    const [path, every] = isInterval ? [undefined, first] : [first, second];
    const seconds = Number(every ?? WATCH_SECONDS);
    if (!(seconds > 0)) {
      throw badInput(`${JSON.stringify(every)} is not a number of seconds`, "--watch 5");
    }
    const file = findJournal(path === undefined ? runsFolder(findRepo()) : resolve(path));
    for (let shown = "";;) {
      const now = progressStatus(file);
      if (!watch || now.state !== "running") return { json: now, text: describeProgress(now) };
      const picture = describeProgress({ ...now, age_s: 0 });
      if (picture !== shown) note(describeProgress(now));
      shown = picture;
      await pause(seconds * 1000);
    }
  },
});

export default group({
  summary: "Follow a long review from outside",
  example: "dualring progress status",
  verbs: { append, status },
});
