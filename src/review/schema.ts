import { challengeAnswerSchema, primaryAnswerSchema } from "./answers.ts";
import { recordSchema } from "./documents/record.ts";
import { documentAnswerSchema } from "./documents/round.ts";
import { runSchema } from "./documents/run.ts";
import { profileSchema } from "./profiles.ts";
import { progressEventSchema } from "./progress-events.ts";
import { secondOpinionSchema } from "./second-opinion.ts";

export const schemas = {
  "review-answer": primaryAnswerSchema,
  "challenge-answer": challengeAnswerSchema,
  "hetero-review": secondOpinionSchema,
  "profile": profileSchema,
  "progress-event": progressEventSchema,
  "document-answer": documentAnswerSchema,
  "document-run": runSchema,
  "document-record": recordSchema,
};
