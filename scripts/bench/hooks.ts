/** The interfaces that run many times in a task, each against its goal. */
import { type Bed, dualring, editOf, emptyScript, hook, pythonModule } from "./repositories.ts";
import { peakMemory, race, type Row, type Subject, timeOnce } from "./timing.ts";

const SHELL = { tool_name: "Bash", tool_input: { command: "ls -la" } };
const GIT_STATUS: Subject = { argv: ["git", "status", "--porcelain"] };

/** Rewrites the bed's file so that it differs in each round, with a fault if one is given. */
export function rewriter({ box, file }: Bed, fault = "") {
  const original = box.read(file);
  return (round: number) => box.write({ [file]: `${original}\n\nROUND = ${round}\n${fault}` });
}

export const ruffOn = (
  { box, file }: Bed,
  ...args: string[]
): string[] => [box.path(".venv/bin/ruff"), ...args, "--no-cache", file];

/** The floor of a hook that needs other programs: a script that starts them and does nothing else. */
function onlyRunning({ box }: Bed, name: string, ...commands: string[][]): Subject {
  const script = `await Promise.all(${JSON.stringify(commands)}.map(([program, ...args]) =>
    new Deno.Command(program, { args }).output()));`;
  box.write({ [`../${name}.js`]: script });
  return { argv: [Deno.execPath(), "run", "--no-config", "--allow-run", `../${name}.js`] };
}

async function aroundEdits(bed: Bed, rounds: number): Promise<Row[]> {
  const { box, file } = bed;
  const [clean, faulty] = [rewriter(bed), rewriter(bed, "print(missing)\n")];
  const edit = editOf(box, file);
  await timeOnce(box, hook(box, "UserPromptSubmit"));
  const subjects = {
    E: emptyScript(box),
    beforeEdit: hook(box, "PreToolUse", edit),
    beforeShell: hook(box, "PreToolUse", SHELL),
    blocking: { ...hook(box, "PostToolUse", edit, /"block".*missing/), before: faulty },
    clean: { ...hook(box, "PostToolUse", edit), before: clean },
    lint: { argv: ruffOn(bed, "check", "--exit-zero") },
    floor: onlyRunning(bed, "ruff", ruffOn(bed, "check"), ruffOn(bed, "format", "--check")),
  };
  const ms = await race(box, subjects, rounds);
  const peak = (subject: Subject) => peakMemory(box, box.path(".venv/bin/python"), subject);
  const floor = await peak(subjects.E);
  return [
    { what: "E, an empty Deno script", value: ms.E },
    { what: "ruff alone", value: ms.lint },
    { what: "A script that only runs ruff twice", value: ms.floor, goal: 1.5 * ms.E + ms.lint },
    { what: "Hook before an edit", value: ms.beforeEdit, goal: 1.35 * ms.E },
    { what: "Hook before a shell call", value: ms.beforeShell, goal: 1.35 * ms.E },
    { what: "Hook after a clean edit", value: ms.clean, goal: 1.5 * ms.E + ms.lint },
    { what: "Hook after a blocking edit", value: ms.blocking, goal: 1.5 * ms.E + ms.lint },
    { what: "Hook memory", value: await peak(subjects.clean), unit: "MB", goal: 1.5 * floor },
  ];
}

async function onJudgedTree(bed: Bed, rounds: number): Promise<Row[]> {
  const { box } = bed;
  await box.sh("dualring check; sleep 1; dualring status");
  const prompt = hook(box, "UserPromptSubmit");
  const touch = hook(box, "PostToolUse", editOf(box, "notes.none"));
  // A stop is refused only three times on a tree, so each round is a turn that began elsewhere.
  const newTurn = async () => {
    box.write({ "elsewhere.none": "" });
    await timeOnce(box, prompt);
    await box.sh("rm elsewhere.none");
    await timeOnce(box, touch);
    await timeOnce(box, hook(box, "PostToolUse", SHELL));
  };
  const ms = await race(box, {
    E: emptyScript(box),
    git: GIT_STATUS,
    floor: onlyRunning(bed, "git", GIT_STATUS.argv),
    stop: { ...hook(box, "Stop", {}, /dualring review/), before: newTurn },
    shell: hook(box, "PostToolUse", SHELL),
    check: { argv: dualring("check") },
    status: { argv: dualring("status") },
    verb: { argv: dualring("loop-state", "add-budget", "--tokens", "1") },
    get: { argv: dualring("loop-state", "get") },
    version: { argv: dualring("--version") },
  }, rounds);
  const goal = 2 * ms.E + ms.git;
  return [
    { what: "`git status` alone", value: ms.git },
    { what: "A script that only runs that", value: ms.floor, goal: 1.4 * ms.E + ms.git },
    { what: "Hook after a shell call, no change", value: ms.shell, goal: 1.4 * ms.E + ms.git },
    { what: "Stop hook, tree judged", value: ms.stop, goal },
    { what: "`check`, tree judged", value: ms.check, goal },
    { what: "`status`", value: ms.status, goal },
    { what: "`loop-state add-budget`", value: ms.verb, goal: 2 * ms.E },
    { what: "`loop-state get`", value: ms.get, goal: 2 * ms.E },
    { what: "`--version`", value: ms.version, goal: 2 * ms.E },
  ];
}

async function snapshots({ box }: Bed, rounds: number): Promise<Row[]> {
  const files = (await box.sh("git ls-files '*.py' | tail -n 10")).split("\n");
  const before = (round: number) =>
    box.write(Object.fromEntries(files.map((file) => [file, pythonModule(round)])));
  const create = { argv: dualring("snapshot", "create", "bench"), before };
  const ms = await race(box, { E: emptyScript(box), git: GIT_STATUS, create }, rounds);
  return [{ what: "`snapshot create`, 10 changed", value: ms.create, goal: 2 * ms.E + 3 * ms.git }];
}

export const measureHooks = async (bed: Bed, rounds: number): Promise<Row[]> => [
  ...await aroundEdits(bed, rounds),
  ...await onJudgedTree(bed, rounds),
  ...await snapshots(bed, Math.ceil(rounds / 3)),
];
