import architect from "../../plugin/agents/dualring-architect.md" with { type: "text" };
import backend from "../../plugin/agents/dualring-backend.md" with { type: "text" };
import browserTester from "../../plugin/agents/dualring-browser-tester.md" with { type: "text" };
import devops from "../../plugin/agents/dualring-devops.md" with { type: "text" };
import docReviewer from "../../plugin/agents/dualring-doc-reviewer.md" with { type: "text" };
import docs from "../../plugin/agents/dualring-docs.md" with { type: "text" };
import frontend from "../../plugin/agents/dualring-frontend.md" with { type: "text" };
import iosDeveloper from "../../plugin/agents/dualring-ios-developer.md" with { type: "text" };
import iosTester from "../../plugin/agents/dualring-ios-tester.md" with { type: "text" };
import planReviewer from "../../plugin/agents/dualring-plan-reviewer.md" with { type: "text" };
import requirements from "../../plugin/agents/dualring-requirements.md" with { type: "text" };
import researcher from "../../plugin/agents/dualring-researcher.md" with { type: "text" };
import reviewer from "../../plugin/agents/dualring-reviewer.md" with { type: "text" };
import securityReviewer from "../../plugin/agents/dualring-security-reviewer.md" with {
  type: "text",
};
import tester from "../../plugin/agents/dualring-tester.md" with { type: "text" };
import blueprint from "../../plugin/skills/dualring-blueprint/SKILL.md" with { type: "text" };
import converge from "../../plugin/skills/dualring-converge/SKILL.md" with { type: "text" };
import docReview from "../../plugin/skills/dualring-doc-review/SKILL.md" with { type: "text" };
import factory from "../../plugin/skills/dualring-factory/SKILL.md" with { type: "text" };
import fastLane from "../../plugin/skills/dualring-fast-lane/SKILL.md" with { type: "text" };
import plannedWork from "../../plugin/skills/dualring-planned-work/SKILL.md" with { type: "text" };
import research from "../../plugin/skills/dualring-research/SKILL.md" with { type: "text" };

/** The plugin's skills and roles, by their path under plugin/. `arm` writes them for each host. */
export const PLUGIN_FILES: Record<string, string> = {
  "skills/dualring-blueprint/SKILL.md": blueprint,
  "skills/dualring-converge/SKILL.md": converge,
  "skills/dualring-doc-review/SKILL.md": docReview,
  "skills/dualring-factory/SKILL.md": factory,
  "skills/dualring-fast-lane/SKILL.md": fastLane,
  "skills/dualring-planned-work/SKILL.md": plannedWork,
  "skills/dualring-research/SKILL.md": research,
  "agents/dualring-architect.md": architect,
  "agents/dualring-backend.md": backend,
  "agents/dualring-browser-tester.md": browserTester,
  "agents/dualring-devops.md": devops,
  "agents/dualring-doc-reviewer.md": docReviewer,
  "agents/dualring-docs.md": docs,
  "agents/dualring-frontend.md": frontend,
  "agents/dualring-ios-developer.md": iosDeveloper,
  "agents/dualring-ios-tester.md": iosTester,
  "agents/dualring-plan-reviewer.md": planReviewer,
  "agents/dualring-requirements.md": requirements,
  "agents/dualring-researcher.md": researcher,
  "agents/dualring-reviewer.md": reviewer,
  "agents/dualring-security-reviewer.md": securityReviewer,
  "agents/dualring-tester.md": tester,
};
