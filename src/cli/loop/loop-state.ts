import { group } from "../command.ts";
import { countingVerbs } from "./state-counting.ts";
import { readingVerbs } from "./state-reading.ts";
import { steeringVerbs } from "./state-steering.ts";

export default group({
  summary: "Read and drive the state machine; each verb prints JSON",
  example: "dualring loop-state get",
  verbs: { ...readingVerbs, ...countingVerbs, ...steeringVerbs },
});
