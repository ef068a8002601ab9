import converge from "../../plugin/skills/converge/SKILL.md" with { type: "text" };

/** The plugin's skills and roles, by their path under plugin/. `arm` writes them for each host. */
export const PLUGIN_FILES: Record<string, string> = {
  "skills/converge/SKILL.md": converge,
};
