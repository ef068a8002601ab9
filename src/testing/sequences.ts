import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Agent } from "./agent.ts";
import { blocker, StandIn } from "./reviewer.ts";
import { sample, statusOf } from "./sample.ts";
import type { Sandbox } from "./sandbox.ts";

/** All that the test knows by itself: the files, and what a reviewer last said of each state. */
class World {
  readonly verdicts = new Map<string, "pass" | "fail">();
  readonly reviewer: StandIn;

  constructor(readonly box: Sandbox) {
    this.reviewer = new StandIn(box);
  }

  files = (): Promise<string> => this.box.sh("grep -r --include='*.txt' '' . | sort");

  async review(verdict: "pass" | "fail", first = ""): Promise<void> {
    const answer = verdict === "pass" ? {} : { verdict: "rewrite", findings: [blocker("wrong")] };
    this.reviewer.plays({ answer, first });
    const files = await this.files();
    await this.box.dualring("review");
    if (this.reviewer.calls.length > 0) this.verdicts.set(files, verdict);
  }

  /** Tries to converge, and holds whatever comes of it to the model. */
  async finish(...command: string[]): Promise<boolean> {
    const { code } = await this.box.dualring(...command);
    const { converged } = await statusOf(this.box);
    assert.equal(code === 0, converged, `${command.join(" ")} and status disagree`);
    if (!converged) return false;
    const files = await this.files();
    assert.doesNotMatch(files, /BAD/, "converged with a red gate");
    assert.equal(this.verdicts.get(files), "pass", `converged with no pass on\n${files}`);
    return true;
  }
}

const shell = (script: string) => ({ box }: World) => box.sh(script);
const command = (...args: string[]) => ({ box }: World) => box.dualring(...args);
const disguised = (text: string) =>
  shell(`cp -p a.txt ../was; echo ${text} > a.txt; touch -r ../was a.txt`);

/** The gate objects to `BAD`. Every text has the same length, so that only content tells. */
const EDITS = {
  "write two": shell("echo two > a.txt"),
  "write six": shell("echo six > a.txt"),
  "write BAD": shell("echo BAD > a.txt"),
  "write ten, keeping the time": disguised("ten"),
  "write BAD, keeping the time": disguised("BAD"),
  "write BAD, unseen by git": shell("git update-index --assume-unchanged a.txt; echo BAD > a.txt"),
  "add a BAD file": shell("echo BAD > new.txt"),
  "add a good file": shell("echo new > new.txt"),
  "remove that file": shell("rm -f new.txt"),
  "commit": shell("git add -A; git commit -q --allow-empty -m work"),
  "stash": shell("git stash -qu"),
  "restore": command("snapshot", "restore", "t"),
};

const MOVES = {
  "check": command("check"),
  "review, passing": (world: World) => world.review("pass"),
  "review, failing": (world: World) => world.review("fail"),
  "review, passing while the file is edited": (world: World) =>
    world.review("pass", `echo mid > '${world.box.path("a.txt")}'`),
  "stop": ({ box }: World) => new Agent(box).stop(),
  "prompt": ({ box }: World) => new Agent(box).prompt(),
  "pause": command("pause", "--why", "stuck"),
  "bump": command("loop-state", "bump-iteration"),
  "lose the state folder": shell("rm -rf .dualring"),
};

const STEPS = { ...EDITS, ...MOVES };
type Step = keyof typeof STEPS;

const oneOf = (steps: object) => fc.constantFrom(...Object.keys(steps) as Step[]);

/** Pure chance would seldom get near convergence, so a round is honest work with steps put in. */
const round = fc.record({
  before: fc.array(oneOf(STEPS), { maxLength: 2 }),
  review: fc.constantFrom<Step>("review, passing", "review, passing", "review, failing", "check"),
  after: fc.array(fc.oneof(oneOf(EDITS), oneOf(STEPS)), { maxLength: 2 }),
  finish: fc.constantFrom(["done"], ["loop-state", "mark-converged"]),
});

/**
 * Plays random sequences of edits, commands and hooks through the built command. None may converge
 * without green gates and a pass on that tree, and honest work must converge after each.
 */
export async function playSequences(seed: number, numRuns: number): Promise<void> {
  const start = ["start", "t", "--goal", "Say a number"];
  const rounds = fc.array(round, { minLength: 2, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(rounds, async (rounds) => {
      using box = await sample();
      const world = new World(box);
      await box.expect(0, ...start);
      for (const { before, review, after, finish } of rounds) {
        for (const step of ["write two" as const, ...before, review, ...after]) {
          await STEPS[step](world);
        }
        if (await world.finish(...finish)) await box.expect(0, ...start);
      }
      await box.expect(0, "resume");
      await box.sh("rm -f new.txt; echo honest > a.txt");
      await box.expect(0, "check");
      await world.review("pass");
      assert.ok(await world.finish("done"), (await box.dualring("status")).output);
    }),
    { seed, numRuns, endOnFailure: true },
  );
}
