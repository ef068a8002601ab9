import text from "./workflow.yml" with { type: "text" };

export const WORKFLOW_FILE = ".github/workflows/dualring-factory.yml";

export const WORKFLOW: string = text;
