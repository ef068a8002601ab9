// @ts-types="@types/picomatch"
import picomatch from "picomatch";

/**
 * Tests root-relative paths against what a user declared. A pattern is first an exact path or a
 * folder, so `[id]/page.tsx` means itself, and then a glob in which only `**` crosses folders.
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const clean = patterns
    .map((pattern) => pattern.trim().normalize().replace(/^\.\//, "").replace(/\/$/, ""))
    .filter(Boolean);
  const glob = picomatch(clean, { dot: true, nonegate: true, literalBrackets: true });
  return (raw) => {
    const path = raw.normalize();
    return clean.some((name) => name === "." || name === path || path.startsWith(`${name}/`)) ||
      glob(path);
  };
}
