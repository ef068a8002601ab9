import type { Entry } from "../tool.ts";

/** The registry's rows beyond Python and JavaScript. */
export const MORE: readonly Entry[] = [];
