import assert from "node:assert/strict";
import { exists, readText } from "../../system/files.ts";
import { pause } from "../../system/pause.ts";
import { PROJECT, Sandbox } from "../../testing/sandbox.ts";
import { eventually, lives, untilExists } from "../../testing/workbench.ts";

const dirOf = (box: Sandbox, name: string) => box.path(`.dualring/jobs/${name}`);
const metaOf = (box: Sandbox, name: string) =>
  JSON.parse(box.read(`${dirOf(box, name)}/job.meta.json`));

const start = (box: Sandbox, name: string, script: string, ...flags: string[]) =>
  box.expect(0, "job", "run", "--name", name, ...flags, "--", "sh", "-c", script);

function watch(box: Sandbox, names: string[], settings: object = {}) {
  const jobs = names.map((id) => ({ id, job_dir: dirOf(box, id) }));
  const file = `${box.folder}/watch-${names.join("")}.json`;
  box.write({ [file]: JSON.stringify({ jobs, ...settings }) });
  return box.dualring("job", "watchdog", file);
}

async function sees(called: ReturnType<typeof watch>, code: number, line: RegExp) {
  const { output, code: exit } = await called;
  assert.match(output, line);
  assert.equal(exit, code, output);
}

Deno.test("a job outlives its command, in its own folder, with its streams and exit on file", async () => {
  using box = await Sandbox.repo({ "sub é/x": "", "in.txt": "prompt\n" });
  const script = `${untilExists(box.path("go"))}; pwd; cat; echo $TMPDIR >&2; exit 7`;
  await start(box, "a", script, "--workdir", "sub é", "--stdin-file", "in.txt", "--sandbox-env");
  assert.match((await box.expect(0, "job", "list")).stdout, /^a +running/);
  assert.match((await box.expect(64, "job", "run", "--name", "a", "true")).stdout, /is running/);
  box.write({ go: "" });
  await sees(watch(box, ["a"]), 9, /DONE_FAILED a exit_code=7/);
  assert.equal(box.read(".dualring/jobs/a/events.jsonl"), `${box.path("sub é")}\nprompt\n`);
  assert.equal(box.read(".dualring/jobs/a/stderr.log"), `${box.path("sub é/.dualring/tmp/env")}\n`);
  assert.equal(await box.sh("git status --porcelain"), "?? go");
  await box.expect(3, "job", "run", "--wait", "--job-dir", "../d", "--", "sh", "-c", "exit 3");
  await box.expect(127, "job", "run", "--workdir", "nowhere", "true");
  await box.expect(127, "job", "run", "no-such-program");
  await box.expect(64, "job", "run");
});

Deno.test("kill ends the whole tree, also a process that left it, and a tidy exit is still a kill", async () => {
  using box = await Sandbox.repo();
  const escape = "(set -m; sh -c 'trap \"\" TERM; echo $$ > escaped; sleep 60' &)";
  const script = `trap 'exit 0' TERM; ${escape}; sleep 60 & echo $! > child; wait`;
  await box.expect(0, "job", "run", "--name", "a", "--", "bash", "-c", script);
  await eventually(() => !!readText(box.path("escaped")) && !!readText(box.path("child")));
  assert.match((await box.expect(0, "job", "kill", "a")).stdout, /^KILLJOB: OK a reaped=\d/);
  for (const name of ["escaped", "child"]) assert.ok(!await lives(box, box.read(name).trim()));
  await sees(watch(box, ["a"]), 9, /exit_code=143/);
  await box.expect(5, "job", "kill", "b");
});

Deno.test("a dead job is reported, and a stranger that has its pid is never killed", async () => {
  using box = await Sandbox.repo();
  await start(box, "a", "sleep 60");
  const meta = metaOf(box, "a");
  await pause(400);
  Deno.kill(meta.wrapper_pid, "SIGKILL");
  await eventually(async () => !await lives(box, meta.child_pid));
  const stranger = box.spawn(["sleep", "60"]);
  const reused = {
    ...meta,
    wrapper_pid: stranger.pid,
    child_pid: stranger.pid,
    pgid: stranger.pid,
  };
  box.write({ ".dualring/jobs/a/job.meta.json": JSON.stringify(reused) });
  await sees(watch(box, ["a"]), 8, /^WATCHDOG: DEAD a/);
  assert.match((await box.expect(0, "job", "kill", "a")).stdout, /reaped=0/);
  assert.ok(await lives(box, stranger.pid));
  stranger.kill();
  await stranger.output();
});

Deno.test("the watchdog wakes for one job of several, and not for an early STATUS or a stale exit", async () => {
  using box = await Sandbox.repo();
  await start(box, "b", "true", "--wait");
  const stale = box.read(".dualring/jobs/b/job.exit.json");
  await start(box, "a", untilExists(box.path("go-a")));
  const early = `echo 'STATUS: COMPLETE' > r.md; ${untilExists(box.path("go-b"))}`;
  await start(box, "b", early, "--report-path", "r.md");
  assert.ok(!exists(box.path(".dualring/jobs/b/job.exit.json")));
  box.write({ ".dualring/jobs/b/job.exit.json": stale });
  const watching = watch(box, ["a", "b"]);
  assert.equal(await Promise.race([watching, pause(900)]), undefined);
  box.write({ "go-a": "" });
  await sees(watching, 12, /^WATCHDOG: JOB_DONE\nDONE_OK a .*\nRUNNING b\n$/);
  const { ended_at } = JSON.parse(box.read(".dualring/jobs/a/job.exit.json"));
  assert.ok(Date.now() - Date.parse(ended_at) < 5000, "it must not wait for the next sweep");
  box.write({ "go-b": "" });
  await sees(
    watch(box, ["b"], { report_ready_grace_sec: 0.5 }),
    0,
    /ALL_DONE\n.*early_status_sec=/,
  );
  await start(box, "c", "echo working > c.md", "--report-path", "c.md");
  await sees(watch(box, ["c"]), 9, /exit_code=0 terminal_status=false/);
});

Deno.test("the watchdog tells a stall from a stuck tool and a repeat, and kills nothing", async () => {
  using box = await Sandbox.repo();
  const call = (type: string, id: number, command: string) =>
    JSON.stringify({ type, item: { id: `i${id}`, type: "command_execution", command } }) + "\n";
  const calls = (...commands: string[]) =>
    commands.map((c, id) => call("item.started", id, c) + call("item.completed", id, c)).join("");
  const use = { type: "tool_use", id: "t", name: "Bash", input: { command: "npm start" } };
  box.write({
    "../stall": calls(...["a", "b", "c", "c"].map((word) => `sh -c "echo ${word}"`)),
    "../repeat": calls("ls", "make", "make", "make", "make"),
    "../tool": JSON.stringify({ type: "assistant", message: { content: [use] } }),
  });
  const names = ["stall", "repeat", "tool"];
  await Promise.all(names.map((name) => start(box, name, `cat ../${name}; sleep 60`)));
  await eventually(() => names.every((name) => box.read(`${dirOf(box, name)}/events.jsonl`)));
  const quick = { stall_after_min: 0.002 };
  await sees(watch(box, ["stall"], quick), 3, /STALL stall seconds_since_growth=/);
  await sees(watch(box, ["repeat"]), 4, /REPEAT repeat command=make count=4/);
  await sees(watch(box, ["tool"], quick), 11, /BLOCKED_ON_TOOL tool .*command=npm start/);
  const { jobs } = (await box.expect(0, "job", "list", "--json")).json;
  assert.deepEqual(jobs.map(({ state }) => state), ["running", "running", "running"]);
  await Promise.all(names.map((name) => box.expect(0, "job", "kill", name)));
  await sees(watch(box, ["never"]), 10, /LEGACY_UNWRAPPED never/);
  await box.expect(5, "job", "watchdog", `${PROJECT}/deno.json`);
});

Deno.test("with its wrapper frozen a job is orphaned, ready once it reports, and gone with its folder", async () => {
  using box = await Sandbox.repo({ "w/x": "" });
  const flags = ["--heartbeat-sec", "0.1", "--report-path", "r.md", "--workdir", "w"];
  await start(box, "a", "sleep 60", ...flags);
  const { wrapper_pid } = metaOf(box, "a");
  Deno.kill(wrapper_pid, "SIGSTOP");
  try {
    await sees(watch(box, ["a"], { heartbeat_stale_sec: 0.2 }), 7, /ORPHANED a/);
    box.write({ "r.md": "**STATUS: COMPLETE**\r\n\r\n" });
    await sees(watch(box, ["a"], { heartbeat_stale_sec: 0.2 }), 6, /REPORT_READY a/);
    await box.sh("rm -r w");
    await sees(watch(box, ["a"]), 2, /INTEGRATED a/);
  } finally {
    Deno.kill(wrapper_pid, "SIGCONT");
    await box.expect(0, "job", "kill", "a");
  }
});

Deno.test("a job that ended before the watchdog began is reported, once", async () => {
  using box = await Sandbox.repo();
  await start(box, "waited", "true", "--wait");
  for (const code of [3, 4]) {
    await start(box, "a", `exit ${code}`);
    await eventually(() => exists(`${dirOf(box, "a")}/job.exit.json`));
    const only = new RegExp(`^WATCHDOG: DONE_FAILED a exit_code=${code} .*\n$`);
    await sees(box.dualring("job", "watchdog"), 9, only);
  }
  await sees(box.dualring("job", "watchdog"), 0, /^WATCHDOG: ALL_DONE\n$/);
});

/** Starts a process outside the job's group, in a folder, and keeps its pid in a file. */
const daemon = (box: Sandbox, name: string, folder: string) =>
  `(set -m; sh -c 'cd ${folder}; echo $$ > "$0"; exec sleep 60' "${box.path(name)}" >&- 2>&- &);` +
  ` until [ -s ${name} ]; do sleep 0.05; done`;

Deno.test("a job's end takes what it left in its folder, and spares a shared daemon until a kill", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = await Sandbox.repo();
  const script = `${daemon(box, "server", ".")}; ${daemon(box, "shared", "/")}`;
  await box.expect(0, "job", "run", "--name", "a", "--wait", "--", "bash", "-c", script);
  await eventually(async () => !await lives(box, box.read("server").trim()));
  assert.ok(await lives(box, box.read("shared").trim()));

  await box.sh(`rm ${dirOf(box, "a")}/job.exit.json`);
  assert.match((await box.expect(64, "job", "run", "--name", "a", "true")).stdout, /job kill a/);
  assert.match((await box.expect(0, "job", "kill", "a")).stdout, /reaped=1/);
});
