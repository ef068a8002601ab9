import assert from "node:assert/strict";
import { join } from "pathe";
import { type Called, type Files, Sandbox } from "./sandbox.ts";
import { item } from "./workbench.ts";

/**
 * An agent that follows shell scripts in place of a model. It runs the script of its job's name,
 * such as `a-02`, else that of its issue or stage, such as `a` or `_spec`, else a default.
 */
const AGENT = `set -e
here=\${0%/*}; name=\${DUALRING_JOB_NAME%-*}; out=docs/runs/$DUALRING_RUN
cat > "$here/$DUALRING_JOB_NAME.prompt"
report() { printf '%s\\n' "$@" > "$DUALRING_REPORT"; }
put() { mkdir -p "$(dirname "$1")"; printf '%s\\n' "$2" > "$1"; }
[ "$DUALRING_ROLE" != builder ] || report 'PHASE 0: CLEAR' 'STATUS: COMPLETE'
for script in "$DUALRING_JOB_NAME" "$name" "_$DUALRING_ROLE"; do
  if [ -e "$here/$script" ]; then . "$here/$script"; exit; fi
done
case $DUALRING_ROLE in
  canary) echo 'CANARY: SHELLS_OK'; git log -1 ;;
  builder) put "src/$name" "$name" ;;
  final-review) put "$out/review.md" 'REVIEW: GREEN' ;;
  integrate) put "$out/summary.md" '## Summary' ;;
esac
`;

export const SPEC = "# S\n## Goal\n## Non-goals\n## Assumptions\n## Validation strategy";

export const issueText = (slug: string, blockedBy = "none", mayTouch = `src/${slug}`): string =>
  `# Build ${slug}\n\nMAY TOUCH: ${mayTouch}\nBLOCKED BY: ${blockedBy}\n`;

export interface Setting {
  /** Each issue's blockers, by its name. Each builds `src/<name>`. */
  issues?: Record<string, string>;
  scripts?: Record<string, string>;
  factory?: object;
  gates?: object;
  files?: Files;
  /** More arguments of `factory start`. */
  flags?: string[];
}

/** A repository with the run `r`, whose agents are scripted. */
export class ScriptedRun {
  private constructor(readonly box: Sandbox) {}

  /** Everything but the start. */
  static async prepare({ issues = {}, scripts = {}, factory, gates, files }: Setting) {
    const run = new ScriptedRun(await Sandbox.repo(files));
    const backends = { scripted: ["sh", run.agentFile("agent.sh")] };
    const roles = { strategist: "scripted/model", builders: "scripted/model" };
    const config = { gates, factory: { ...roles, backends, ...factory } };
    await run.box.commit({ "dualring.jsonc": JSON.stringify(config) });
    run.script({ "agent.sh": AGENT, ...scripts });
    for (const [slug, blockedBy] of Object.entries(issues)) run.draft(slug, blockedBy);
    return run;
  }

  static async start(setting: Setting): Promise<ScriptedRun> {
    const run = await ScriptedRun.prepare(setting);
    await run.start(...setting.flags ?? []);
    return run;
  }

  start(...flags: string[]): Promise<Called> {
    return this.factory(0, "start", "r", "--goal", "Build the letters", ...flags);
  }

  agentFile(name: string): string {
    return join(this.box.folder, "agent", name);
  }

  script(scripts: Record<string, string>): void {
    for (const [name, text] of Object.entries(scripts)) {
      this.box.write({ [this.agentFile(name)]: text });
    }
  }

  draft(slug: string, blockedBy?: string, mayTouch?: string): void {
    this.box.write({
      [`docs/runs/r/issues/${slug}.md`]: issueText(slug, blockedBy, mayTouch),
      [`docs/runs/r/checks/${slug}.md`]: item(`test -e src/${slug}`),
    });
  }

  promptOf(job: string): string {
    return this.box.read(this.agentFile(`${job}.prompt`));
  }

  factory(code: number, ...args: string[]): Promise<Called> {
    return this.box.expect(code, "factory", ...args);
  }

  /** Advances, and asserts why that ended. */
  async advance(code: number, why: RegExp, ...flags: string[]): Promise<Called> {
    const called = await this.factory(code, "advance", ...flags);
    assert.match(called.stdout, why);
    return called;
  }

  /** Advances to the end of the first wave. */
  build(): Promise<Called> {
    return this.advance(0, /^ADVANCE: REACHED final-review/, "--until", "final-review");
  }

  rule(subject: string, decision: string, why = "because", ...flags: string[]): Promise<Called> {
    return this.factory(0, "rule", subject, decision, "--why", why, ...flags);
  }

  // deno-lint-ignore no-explicit-any
  async view(): Promise<any> {
    return (await this.factory(0, "status", "r", "--json")).json.runs[0];
  }

  /** A file on the factory branch. */
  show(path: string): Promise<string> {
    return this.box.sh(`git show 'factory/r:${path}'`);
  }

  /** Commits on the factory branch as a person would, from a worktree of their own. */
  async byHand(script: string): Promise<void> {
    await this.box.sh(
      `git worktree add -q ../hand factory/r; cd ../hand; ${script}
      git add -A; git commit -q --allow-empty -m "By hand"; cd - ; git worktree remove ../hand`,
    );
  }

  [Symbol.dispose](): void {
    this.box[Symbol.dispose]();
  }
}
