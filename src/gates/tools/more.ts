import type { Entry } from "../tool.ts";

/** The registry's rows beyond Python and JavaScript. */
export const MORE: readonly Entry[] = [
  { files: /\.go$/, load: () => import("./go/index.ts") },
  { files: /\.rs$/, load: () => import("./rust/index.ts") },
  { files: /\.java$/, load: () => import("./java/index.ts") },
  { files: /\.swift$/, load: () => import("./swift/index.ts") },
  { load: () => import("./security/index.ts") },
  { load: () => import("./advisory/index.ts") },
];
