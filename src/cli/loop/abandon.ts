import { findRepo, inRepo } from "../../git/repo.ts";
import { closeTask } from "../../loop/control.ts";
import { situate } from "../../loop/situation.ts";
import { loopJournal } from "../../loop/store.ts";
import { DamagedJournal } from "../../system/journal.ts";
import { command } from "../command.ts";

export default command({
  summary: "End the task without converging it (a person's decision)",
  details: "No file is touched, and its snapshots stay. A damaged journal is set aside.",
  example: 'dualring abandon --why "Superseded"',
  options: { why: { value: "TEXT", help: "the reason, for the record" } },
  async run(_, { why = "abandoned" }) {
    const repo = findRepo();
    try {
      const { task, record, file } = await closeTask(await situate(repo), "hard_terminated", why);
      return {
        json: { ...record, run_record: file },
        text: `Abandoned ${task.id}; the files are as they were. Run record: ${inRepo(repo, file)}`,
      };
    } catch (error) {
      if (!(error instanceof DamagedJournal)) throw error;
      const aside = loopJournal(repo).setAside();
      return {
        json: { set_aside: aside },
        text: `The damaged journal is now ${aside}. No task is open.`,
      };
    }
  },
});
