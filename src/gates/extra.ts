import type { GateResult } from "../findings/schema.ts";
import type { Ring } from "./ring.ts";

export interface ExtraGate {
  name: string;
  /** `results` are those of the tools and the tests. Nothing is returned if it does not apply. */
  run(ring: Ring, results: readonly GateResult[]): Promise<GateResult | undefined>;
}

/** Gates that run after the project's tools and tests, in this order. */
export const EXTRA_GATES: readonly ExtraGate[] = [];
