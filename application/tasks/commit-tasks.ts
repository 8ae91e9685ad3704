import { describeCommits } from "../../domain/commits.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { type Menu, tasksForCommits } from "../../domain/tasks/menu.ts";
import { type Inputs, takesCommits } from "../../domain/tasks/placeholders.ts";
import { categoryOf, type Task } from "../../domain/tasks/task.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { Clock } from "../../ports/clock.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { Ui } from "../../ports/ui.ts";
import { choose } from "../shared/choose.ts";
import { waitForGit } from "../shared/slow-git.ts";
import { CommitLog } from "./commit-log.ts";
import type { SingleTasks } from "./single-tasks.ts";

/** Has the user choose commits, then runs a task on them. Outside the terminal it takes the latest commit. */
export class CommitTasks {
  constructor(
    private readonly singles: SingleTasks,
    private readonly history: GitHistory,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  async run(task: Task, menu: Menu, { args }: Inputs): Promise<JobResult | Refusal | undefined> {
    const blocked = await this.singles.prompt({ ...task, prompt: "" }, {});
    if (isRefusal(blocked)) return blocked;
    const log = new CommitLog(this.history, this.clock);
    const latest = await waitForGit(log.latest(), this.clock, this.ui).catch((error: unknown) =>
      refuse(`The commits cannot be read: ${messageOf(error)}`),
    );
    if (isRefusal(latest)) return latest;
    if (!latest) return refuse("There are no commits here yet. Make one in a git repository first.");
    const { terminal } = this.ui;
    const commits = terminal ? await terminal.pickCommits(log, menu.catalog.markers) : [latest];
    if (!commits) return undefined;

    const inputs = { args, commits: describeCommits(commits, (at) => this.clock.localTime(at).date) };
    const chosen = takesCommits(task.prompt) ? task : await this.taskFor(commits.length, tasksForCommits(menu));
    if (isRefusal(chosen)) return chosen;
    return chosen && this.singles.run(chosen, menu.catalog, inputs);
  }

  /** The user's pick, or outside the terminal the first Plan task whose guards hold. */
  private async taskFor(commitCount: number, candidates: readonly Task[]): Promise<Task | Refusal | undefined> {
    const { terminal, dialogs } = this.ui;
    if (terminal && dialogs && candidates.length > 0) {
      const label = ({ name, description }: Task): string => (description ? `${name}: ${description}` : name);
      return choose(dialogs, { title: `Run on ${counted(commitCount, "commit")}`, items: candidates, label });
    }
    for (const candidate of candidates.filter((task) => categoryOf(task) === "Plan")) {
      if (!isRefusal(await this.singles.prompt(candidate, {}))) return candidate;
    }
    return refuse('No task can run on commits. It takes a Plan task without "notForCommits" whose guards hold.');
  }
}
