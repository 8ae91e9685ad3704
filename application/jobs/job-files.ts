import { isReport } from "../../domain/chains/report.ts";
import type { FileChange } from "../../domain/checkpoints/changes.ts";
import { type JobDefinition, mayWrite } from "../../domain/jobs/definition.ts";
import { sumChanges } from "../../domain/jobs/rewind.ts";
import { hasUnrecordedWork, type Span } from "../../domain/jobs/state.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { Ui } from "../../ports/ui.ts";
import { Queue } from "../shared/queue.ts";
import type { Job } from "./job-store.ts";

/** Who made a change. What a check writes is rewound with the job, but does not count as work. */
type Maker = "own" | "check" | "foreign";

/** Keeps track of what a job does to the project: its checkpoints, and the git branch that it works on. */
export class JobFiles {
  private readonly queue = new Queue();

  constructor(
    private readonly checkpoints: Checkpoints,
    private readonly history: GitHistory,
    private readonly files: FileSystem,
    private readonly ui: Ui,
  ) {}

  /** A tool call waits for this, so that it cannot slip into the checkpoint before it. */
  settled(): Promise<void> {
    return this.queue.drained();
  }

  /** Takes a checkpoint, and says whose the changes since the last one are. Never rejects. */
  mark(job: Job, whose: Maker, afterwards?: () => void): Promise<void> {
    return this.queue.add(async () => {
      if (mayWrite(job.state)) await this.take(job, whose).catch((error) => this.giveUp(job, error));
      afterwards?.();
    });
  }

  /** What changed while the job was stopped is not its work, but what changed just before a crash most likely is. */
  catchUp(job: Job): Promise<void> {
    if (!hasUnrecordedWork(job.state)) return this.mark(job, "foreign");
    job.record({ kind: "caught up" });
    return this.mark(job, "own");
  }

  /** A job that stops short of its inspection has changed files too. Never rejects. */
  async tally(job: Job): Promise<void> {
    const { work, inspection } = job.state;
    if (inspection || work.spans.length === 0) return;
    job.record({ kind: "tallied", files: await this.changes(job.state, work.spans).catch(() => []) });
  }

  async noteBranch(job: Job): Promise<void> {
    const name = await this.history.branch().then(
      (branch) => branch ?? "no branch",
      () => undefined,
    );
    const { branch, branchMovedTo } = job.state;
    if (name !== undefined && name !== (branchMovedTo ?? branch)) job.record({ kind: "on branch", name });
  }

  /** Without the plan's own file and our reports, which are no work on the project. */
  async changes(job: Pick<JobDefinition, "plan">, spans: readonly Span[]): Promise<FileChange[]> {
    const real = spans.filter(({ from, to }) => from !== to);
    if (real.length === 0) return [];
    const root = await this.checkpoints.root();
    const all = await Promise.all(real.map(({ from, to }) => this.checkpoints.changes(from, to)));
    return sumChanges(all.flat()).filter(
      ({ path }) => !isReport(path) && this.files.join(root, path) !== job.plan?.path,
    );
  }

  private async take(job: Job, whose: Maker): Promise<void> {
    const isForeign = whose === "foreign";
    const { id, tooLarge: all } = await this.checkpoints.take();
    const { state } = job;
    const tooLarge = all.filter((path) => !state.tooLarge.includes(path)).slice(0, 20 - state.tooLarge.length);
    if (id === state.mark && tooLarge.length === 0) return;
    const span = { from: state.mark ?? id, to: id };
    const isOurs =
      !isForeign && (await this.writesInProject(state)) && (await this.changes(state, [span])).length === 0;
    job.record({
      kind: "marked",
      checkpoint: id,
      isForeign: isForeign || isOurs || undefined,
      isByCheck: whose === "check" || undefined,
      tooLarge: tooLarge.length > 0 ? tooLarge : undefined,
    });
  }

  /** Whether we ourselves may change a file of the project: by a chain's report, or by a tick in the plan. */
  private async writesInProject({ kind, plan }: JobDefinition): Promise<boolean> {
    return kind === "chain" || plan?.path.startsWith(await this.checkpoints.root()) === true;
  }

  private giveUp(job: Job, error: unknown): void {
    const problem = messageOf(error);
    const { work, steps, cursor } = job.state;
    if (work.checkpointProblem === problem) return;
    if (steps[cursor - 1]?.work.checkpointProblem !== problem) {
      this.ui.notify(`No checkpoint could be taken, so this step cannot be rewound. ${problem}`, "warning");
    }
    job.record({ kind: "not marked", problem });
  }
}
