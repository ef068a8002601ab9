import { playSequences } from "../testing/sequences.ts";

Deno.test("no sequence of commands and edits converges without both rings on that tree", () =>
  playSequences(Number(Deno.env.get("SEED") ?? 10), Number(Deno.env.get("RUNS") ?? 3)));
