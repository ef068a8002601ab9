import { safeName } from "../system/hash.ts";
import { withFields } from "./frontmatter.ts";
import { MAPPING_TITLE } from "./mapping.ts";

/** Marks what the author has still to write. Lint refuses an item that holds it. */
export const PLACEHOLDER = "<TODO";

export const blueprintPathFor = (task: string): string =>
  `docs/intent-blueprints/${safeName(task)}-v1.blueprint.md`;

const BODY = `---
blueprint_version: v1
task:
status: draft
---

# Intent blueprint

## Core Use Cases

- UC-1: ${PLACEHOLDER} who does what, and to what end>

## Acceptance Criteria (BDD)

- AC-1: Given ${PLACEHOLDER} state> When ${PLACEHOLDER} action> Then ${PLACEHOLDER} visible result> — seam: ${PLACEHOLDER} public boundary, and what a test there cannot see>

## Non-Functional Requirements (NFR)

- NFR-1: ${PLACEHOLDER} a limit that can be measured; or delete this line>

## ${MAPPING_TITLE}
`;

export const blueprintFor = (task: string, visualRef: string | undefined): string =>
  withFields(BODY, { task, ...visualRef && { visual_ref: visualRef } });
