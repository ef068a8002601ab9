/** The commands that belong to a person, each as the words that it starts with. */
const KEYS = [
  ["resume"],
  ["abandon"],
  ["waive"],
  ["blueprint", "revise"],
  ["plan", "resume"],
  ["factory", "veto"],
  ["factory", "resume"],
  ...["record-outer", "reset-inner", "set-status", "set-blueprint-version", "set-blueprint-ref"]
    .map((verb) => ["loop-state", verb]),
];

/** Whether dualring's arguments record a verdict, lift a limit or take the guard away. */
export function isPersonsKey(words: readonly string[]): boolean {
  if (words[0] === "arm") return words.includes("--revert");
  return KEYS.some((key) => key.every((word, at) => words[at] === word));
}
