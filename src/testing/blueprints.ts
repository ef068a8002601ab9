export const BLUEPRINT_FILE = "docs/intent-blueprints/cart-v1.blueprint.md";
export const QUEUE_FILE = "docs/plan-queues/shop.queue.md";

/** A small blueprint that lints clean. */
export const blueprintText = (status = "status: frozen"): string =>
  `---
blueprint_version: v1
task: cart
${status}
---

# Cart

## Core Use Cases

- UC-1: A shopper sees the total.

## Acceptance Criteria (BDD)

- AC-1: Given two items When I ask Then I get their sum — seam: total()
- AC-2: Given no items When I ask Then I get zero — seam: total()

## Non-Functional Requirements (NFR)

- NFR-1: Answers within 50 ms.
`;

export const MAPPING_SECTION = "\n## Acceptance-Criteria -> Test Mapping\n\n- AC-1 -> test_sum\n";

/** A queue with one item on each line, the first on line 9. */
export const queueText = (items: readonly object[], status = "frozen"): string =>
  `---\nstatus: ${status}\n---\n\n## Items\n\n\`\`\`json\n[\n${
    items.map((item) => `  ${JSON.stringify(item)}`).join(",\n")
  }\n]\n\`\`\`\n`;
