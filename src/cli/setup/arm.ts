import { planArming } from "../../arm/arm.ts";
import { findRepo } from "../../git/repo.ts";
import { HOST_NAMES, HOSTS } from "../../hosts/setups.ts";
import { command } from "../command.ts";

export default command({
  summary: "Set this repository up: dualring.jsonc, and each host's hooks, skills and roles.",
  example: "dualring arm --host claude",
  options: {
    host: { help: "by default, those detected", value: "HOST", choices: HOST_NAMES, type: "list" },
    shared: { help: "put the hooks in files that are committed" },
  },
  run(_, { host, shared }) {
    const { hosts, changes, apply } = planArming(findRepo(), { hosts: host, shared });
    apply();
    const files = changes.list();
    const text = [
      `Armed for ${hosts.map((name) => HOSTS[name].title).join(", ")}.`,
      ...files.map(({ action, path }) => `  ${action} ${path}`),
      ...hosts.flatMap((name) => HOSTS[name].advice ?? []),
    ].join("\n");
    return { json: { hosts, changes: files, kept: changes.kept }, text };
  },
});
