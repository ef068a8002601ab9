import type { GateResult } from "../findings/schema.ts";
import { judgeMapping } from "./integrity/mapping.ts";
import { judgeMutants } from "./integrity/mutation/gate.ts";
import { judgeSilencing } from "./integrity/silencing.ts";
import { judgeSpecialCasing } from "./integrity/special-casing.ts";
import type { Ring } from "./ring.ts";

export interface ExtraGate {
  name: string;
  /** `results` are those of the tools and the tests. Nothing is returned if it does not apply. */
  run(ring: Ring, results: readonly GateResult[]): Promise<GateResult | undefined>;
}

/** Gates that run after the project's tools and tests, in this order. */
export const EXTRA_GATES: readonly ExtraGate[] = [
  { name: "mapping", run: judgeMapping },
  { name: "silencing", run: judgeSilencing },
  { name: "special-casing", run: judgeSpecialCasing },
  { name: "mutation", run: judgeMutants },
];
