import assert from "node:assert/strict";
import { waitFor } from "../system/pause.ts";
import { type Called, DUALRING, type Files, Sandbox } from "./sandbox.ts";

/** Waits for something that another process is about to do. */
export async function eventually(holds: () => boolean | Promise<boolean>): Promise<void> {
  assert.ok(await waitFor(holds, 60_000, 20), `never came true: ${holds}`);
}

/** A shell command that waits until a test creates a file. */
export const untilExists = (path: string): string =>
  `while [ ! -e '${path}' ] && [ -d '${path.replace(/\/[^/]*$/, "")}' ]; do sleep 0.05; done`;

/** Whether a process runs. One that has ended but that nobody has collected does not. */
export const lives = async (box: Sandbox, pid: string | number): Promise<boolean> =>
  /^\s*[^Z\s]/.test(
    await box.sh(
      Deno.build.os === "linux"
        ? `sed 's/.*) //' /proc/${pid}/stat 2>/dev/null || true`
        : `ps -o stat= -p ${pid} || true`,
    ),
  );

export const item = (command: string, expectation = "exit:0"): string =>
  `- RUN: \`${command}\` -> ${expectation}\n`;

/** A repository with the frozen run `r`, in which jobs are dispatched and merged by hand. */
export class Workbench {
  private constructor(readonly box: Sandbox, readonly freeze: string) {}

  static async with(checks: Record<string, string>, files?: Files): Promise<Workbench> {
    const box = await Sandbox.repo(files);
    for (const [slug, text] of Object.entries(checks)) {
      box.write({ [`docs/checks/r/${slug}.md`]: text });
    }
    const frozen = await box.expect(0, "factory", "freeze", "r", "--json");
    return new Workbench(box, frozen.json.freeze_sha);
  }

  worktree(slug: string): string {
    return this.box.path(`.dualring/wt/r/${slug}-01`);
  }

  head(): Promise<string> {
    return this.box.sh("git rev-parse factory/r");
  }

  #config(name: string, slug: string, fields: object): string {
    const file = `${this.box.folder}/${name}-${slug}.json`;
    const common = { freeze_sha: this.freeze, job_branch: `job/r/${slug}-01` };
    this.box.write({ [file]: JSON.stringify({ ...common, ...fields }) });
    return file;
  }

  /** Makes a job's worktree at the present head of the factory branch, and starts a script there. */
  async dispatch(slug: string, script: string, may_touch = ["src/"], wait = true): Promise<Called> {
    const worktree = this.worktree(slug);
    const fields = { worktree, may_touch, dispatch_head: await this.head() };
    await this.box.expect(0, "factory", "preflight", this.#config("pre", slug, fields));
    const flags = ["--name", slug, "--workdir", worktree, ...wait ? ["--wait"] : []];
    return await this.box.dualring("job", "run", ...flags, "--", "sh", "-ec", script);
  }

  grade(slug: string): Promise<Called> {
    const argv = [DUALRING, "factory", "grade", `docs/checks/r/${slug}.md`];
    return this.box.call(argv, { cwd: this.worktree(slug) });
  }

  /** Dispatches a job, waits for it, and grades it green. */
  async build(slug: string, script: string, mayTouch?: string[]): Promise<void> {
    const built = await this.dispatch(slug, script, mayTouch);
    assert.equal(built.code, 0, built.output);
    const graded = await this.grade(slug);
    assert.equal(graded.code, 0, graded.output);
  }

  postflight(slug: string, fields: object = {}, env: Record<string, string> = {}): Promise<Called> {
    const usual = { factory_branch: "factory/r", merge_message: `Merge ${slug}` };
    const config = this.#config("post", slug, { ...usual, ...fields });
    return this.box.call([DUALRING, "factory", "postflight", config], { env });
  }

  async merges(slug: string, fields?: object): Promise<void> {
    const merged = await this.postflight(slug, fields);
    assert.equal(merged.code, 0, merged.output);
    assert.match(merged.stdout, new RegExp(`^POSTFLIGHT: OK merge=\\w{40} changed=\\d+`));
  }

  /** Asserts that a merge is refused, and that the branch and the job's worktree are as they were. */
  async refuses(slug: string, why: RegExp, code = 2, fields?: object): Promise<void> {
    const before = await this.head();
    const result = await this.postflight(slug, fields);
    assert.equal(result.code, code, result.output);
    assert.match(result.stdout, why);
    assert.equal(await this.head(), before);
    assert.ok(Deno.statSync(this.worktree(slug)).isDirectory);
  }

  [Symbol.dispose](): void {
    this.box[Symbol.dispose]();
  }
}

/**
 * Puts a `git` on PATH that kills its caller outright in place of call number `$KILL_AT`, counted
 * from the last time that `reset` was called.
 */
export async function killingGit(box: Sandbox): Promise<{ reset(): void }> {
  const counter = `${box.folder}/git-calls`;
  box.script(
    "git",
    `if [ -n "$KILL_AT" ] && [ -z "$DUALRING_JOB" ]; then
      echo >> '${counter}'
      [ "$(wc -l < '${counter}')" -lt "$KILL_AT" ] || { kill -9 $PPID; exit 1; }
    fi
    exec ${await box.sh("command -v git")} "$@"`,
  );
  return { reset: () => Deno.writeTextFileSync(counter, "") };
}
