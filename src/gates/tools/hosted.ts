import type { Site } from "../site.ts";
import { modulesBins } from "./javascript/project.ts";
import { pythonBins } from "./python/environment.ts";

/** Where a repository installs the tools that come from npm or PyPI. */
export const hostedBins = (site: Site): string[] => [...modulesBins(site), ...pythonBins(site)];
