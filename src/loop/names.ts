export const STATUSES = [
  "inner_running",
  "inner_converged",
  "escalated",
  "skipped",
  "converged",
  "suspended",
  "hard_terminated",
] as const;

export const VERDICTS = [
  "pass",
  "rewrite",
  "intent-drift",
  "blueprint-defect",
  "visual-drift",
  "adversarial-stalemate",
] as const;
