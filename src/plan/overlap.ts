const WILD = /[*?{]|[@+!]\(/;

interface Pattern {
  text: string;
  parts: string[];
  /** How every path that it covers begins: all of it and a slash, or up to its first wildcard. */
  stem: string;
}

function patternOf(text: string): Pattern {
  let parts = text.trim().normalize().split("/").filter((part) => part && part !== ".");
  // Alternatives that hold a slash can lead anywhere below.
  const split = parts.findIndex((part) => /\{[^}]*$|[@+!?*]\([^)]*$/.test(part));
  if (split >= 0) parts = [...parts.slice(0, split), "**"];
  const [stem = ""] = parts.map((part) => `${part}/`).join("").split(WILD, 1);
  return { text, parts, stem };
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

interface Branch {
  claims: (Pattern & { owner: string })[];
  next: Map<string, Branch>;
}

const newBranch = (): Branch => ({ claims: [], next: new Map() });

/**
 * Paths, folders and globs that are spoken for, filed by their stems. Two can share a file only if
 * one's stem begins the other's, so few are ever compared. In doubt, two globs overlap.
 */
export class Claims {
  readonly #root = newBranch();

  add(owner: string, files: readonly string[]): void {
    for (const pattern of files.map(patternOf)) {
      let branch = this.#root;
      for (const letter of pattern.stem) {
        const next = branch.next.get(letter) ?? newBranch();
        branch.next.set(letter, next);
        branch = next;
      }
      branch.claims.push({ ...pattern, owner });
    }
  }

  clash(files: readonly string[]): Clash | undefined {
    for (const { parts, stem } of files.map(patternOf)) {
      for (const { claims } of this.#along(stem)) {
        const found = claims.find((claim) => meet(parts, claim.parts));
        if (found) return { owner: found.owner, file: found.text };
      }
    }
    return undefined;
  }

  /** The branches on the way to a stem, and all beyond it. */
  *#along(stem: string): Generator<Branch> {
    let branch: Branch | undefined = this.#root;
    for (const letter of stem) {
      yield branch;
      branch = branch.next.get(letter);
      if (!branch) return;
    }
    for (const beyond = [branch]; (branch = beyond.pop());) {
      yield branch;
      beyond.push(...branch.next.values());
    }
  }
}
