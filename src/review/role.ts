/** The subagent that gives a review where dualring cannot spawn one. */
export const REVIEWER_ROLE = "dualring-reviewer";

/** A host may put its plugin's name in front, or spell the hyphen otherwise. */
export const isReviewerRole = (agentType: string | undefined): boolean =>
  /(^|:)dualring[-_:]reviewer$/.test(agentType ?? "");
