import { WORKFLOW, WORKFLOW_FILE } from "../../factory/remote/workflow.ts";
import { command } from "../command.ts";

export default command({
  summary: "Print the GitHub Actions workflow that runs remote builders",
  example: `dualring factory workflow > ${WORKFLOW_FILE}`,
  run: () => ({ json: { path: WORKFLOW_FILE, workflow: WORKFLOW }, raw: WORKFLOW }),
});
