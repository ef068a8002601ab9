const WILD = /[*?{]|[@+!]\(/;

interface Pattern {
  text: string;
  parts: string[];
  /** The folders that lead to it, from the root ("") down to its first wildcard or to itself. */
  trail: string[];
}

function patternOf(text: string): Pattern {
  let parts = text.trim().normalize().split("/").filter((part) => part && part !== ".");
  // Alternatives that hold a slash can lead anywhere below.
  const split = parts.findIndex((part) => /\{[^}]*$|[@+!?*]\([^)]*$/.test(part));
  if (split >= 0) parts = [...parts.slice(0, split), "**"];
  const trail = [""];
  for (const part of parts) {
    if (WILD.test(part)) break;
    trail.push(`${trail.at(-1)}/${part}`);
  }
  return { text, parts, trail };
}

/** Whether some name could fit both, going by the plain text before and after their wildcards. */
function namesMeet(a: string, b: string): boolean {
  if (!WILD.test(a)) return WILD.test(b) ? namesMeet(b, a) : a === b;
  const head = (name: string) => name.split(WILD, 1)[0] ?? "";
  const tail = (name: string) => name.split(/[*?})]/).at(-1) ?? "";
  if (!WILD.test(b)) return b.startsWith(head(a)) && b.endsWith(tail(a));
  return (head(a).startsWith(head(b)) || head(b).startsWith(head(a))) &&
    (tail(a).endsWith(tail(b)) || tail(b).endsWith(tail(a)));
}

/** A last part with no extension may be a folder, which holds files of any name. */
const namesFiles = (part: string) => /.\.[^.*]+$/.test(part);

function meet(a: readonly string[], b: readonly string[]): boolean {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const [left = "", right = ""] = [a[at], b[at]];
    if (left.includes("**") || right.includes("**")) {
      const [lastA = "", lastB = ""] = [a.at(-1), b.at(-1)];
      return !namesFiles(lastA) || !namesFiles(lastB) || namesMeet(lastA, lastB);
    }
    if (!namesMeet(left, right)) return false;
  }
  const shorter = (a.length < b.length ? a : b).at(-1) ?? "";
  return a.length === b.length || !(WILD.test(shorter) && namesFiles(shorter));
}

export interface Clash {
  /** Who holds the other pattern. */
  owner: string;
  file: string;
}

/**
 * Paths, folders and globs that are spoken for. A path is looked up by its folders; a glob is
 * compared with what lies below its plain part. In doubt, two globs overlap.
 */
export class Claims {
  readonly #at = new Map<string, (Pattern & { owner: string })[]>();
  readonly #below = new Map<string, (Pattern & { owner: string })[]>();

  add(owner: string, files: readonly string[]): void {
    for (const file of files) {
      const claim = { ...patternOf(file), owner };
      claim.trail.forEach((folder, depth) => {
        const index = depth === claim.trail.length - 1 ? this.#at : this.#below;
        if (!index.get(folder)?.push(claim)) index.set(folder, [claim]);
      });
    }
  }

  clash(files: readonly string[]): Clash | undefined {
    for (const { parts, trail } of files.map(patternOf)) {
      const near = [...trail.map((key) => this.#at.get(key)), this.#below.get(trail.at(-1) ?? "")];
      for (const claims of near) {
        const found = claims?.find((claim) => meet(parts, claim.parts));
        if (found) return { owner: found.owner, file: found.text };
      }
    }
    return undefined;
  }
}
