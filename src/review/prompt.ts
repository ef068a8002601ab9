import type { Finding } from "../findings/schema.ts";
import { oneLine, plural } from "../system/text.ts";
import { type Duties, mergeFindings } from "./judge.ts";
import { type Packet, partFile } from "./packet.ts";
import challenger from "./prompts/challenger.md" with { type: "text" };
import ground from "./prompts/ground.md" with { type: "text" };
import primary from "./prompts/primary.md" with { type: "text" };
import security from "./prompts/security.md" with { type: "text" };
import { blocks, quote, quoteFindings, section } from "./quote.ts";

const FILES_LISTED = 300;

/** The first part's reviewer answers for the change as a whole. */
export const dutiesOf = ({ criteria, questions = [], open = [] }: Packet, part: number): Duties =>
  part === 0
    ? { criteria, toRule: mergeFindings([...questions, ...open]) }
    : { criteria: [], toRule: [] };

function diffSection({ change: { files, parts, coverage } }: Packet, part: number): string {
  const listed = files.slice(0, FILES_LISTED).map(({ status, path }) =>
    oneLine(`${status} ${path}`)
  );
  const more = files.length > listed.length ? [`and ${files.length - listed.length} more`] : [];
  return section(
    "The change",
    files.length === 0
      ? "No file was changed. Judge whether the project, as it is, does what was asked."
      : quote(
        plural(files.length, "file"),
        [...listed, ...more, ...coverage.map((note) => oneLine(note, 3000))].join("\n"),
      ),
    parts.length > 1 &&
      `This is part ${part + 1} of ${parts.length} of the diff. Each part has its own reviewer, ` +
        `so a thing is not missing for being in another. They are files, from ${partFile(0)} on.`,
    parts[part] && quote("diff", parts[part]),
  );
}

function material(packet: Packet, part: number): string {
  const { goal, blueprint, design, guidance, summary, escalation } = packet;
  const quoted = (files: typeof guidance.rules) => files.map(({ path, text }) => quote(path, text));
  return blocks(
    packet.security && security,
    ground,
    section(
      "What was asked",
      goal && quote("goal", goal),
      blueprint && quote(`blueprint ${blueprint.path}`, blueprint.text),
    ),
    design && section(
      "The design",
      "Under the check `visual`, report each token, component, signature element or " +
        "accessibility target declared here that the change leaves out or alters, as a warning.",
      quote(design.path, design.text),
    ),
    section("The project's rules", ...quoted(guidance.rules)),
    section("Example code (a departure from its style is a warning)", ...quoted(guidance.examples)),
    section("How the gates went", summary && quote("summary", summary)),
    escalation && section(
      "Escalation",
      "The author keeps failing in the same way. Find the cause from another angle, and put the " +
        "way out in your findings.",
      quote("reason", escalation.reason),
      quoteFindings("what still blocks", escalation.blockers),
    ),
    diffSection(packet, part),
    packet.fix && part === 0 && section(
      "What changed since the last review",
      "Check that it mends the open findings and breaks nothing else. Do not go looking for " +
        "new matters of taste in code that was already reviewed.",
      quote("fix", packet.fix),
    ),
  );
}

/** The primary reviewer's prompt. `lead` says where the findings to rule on come from. */
export function primaryPrompt(packet: Packet, part: number, duties: Duties, lead?: string): string {
  const ids = (label: string, list: string[]) => `${label}: ${list.join(" ") || "(none)"}`;
  return blocks(
    primary,
    material(packet, part),
    duties.toRule.length > 0 && section(
      "To rule on",
      lead ?? "A question is something that the gates could not decide. The rest are the open " +
          "blockers of earlier reviews.",
      "Check each one yourself. It is `upheld` if it is a real problem that is there now, and " +
        "`dismissed` if it is fixed, mistaken, or justified by what was asked.",
      quoteFindings("to rule on", duties.toRule),
    ),
    section(
      "Your answer",
      "Give `criteria` and `rulings` one entry for each id below, with evidence. An answer that " +
        "skips one is not a pass. Put only what is new in `findings`.",
      ids("Criteria", duties.criteria) + "\n" + ids("Rulings", duties.toRule.map(({ id }) => id)),
    ),
  );
}

/** What a challenger is told of the reviews before it. */
export interface Prior {
  standing: Finding[];
  dismissed: { finding: Finding; why: string }[];
}

export function challengePrompt(packet: Packet, part: number, prior: Prior): string {
  const dismissed = prior.dismissed.map(({ finding, why }) => ({
    ...finding,
    detail: `${finding.detail} The first reviewer's reply: ${why}`,
  }));
  return blocks(
    challenger,
    material(packet, part),
    prior.standing.length > 0 && section(
      "Already found",
      "If you would report one of these too, give it with its id.",
      quoteFindings("findings", prior.standing),
    ),
    dismissed.length > 0 && section(
      "Dismissed by the first reviewer",
      "Repeat one, with its id, only if the reply is wrong, and say why. Leave it out to concede.",
      quoteFindings("dismissed", dismissed),
    ),
    section("Your answer", "Give your `findings`, the worst first, and a `summary` of one line."),
  );
}
