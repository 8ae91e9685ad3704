import { heldOtherWork, notCommitted } from "../../domain/checkpoints/wording.ts";
import type { Check } from "../../domain/checks/check.ts";
import { commitTitle } from "../../domain/jobs/commit-title.ts";
import { tracksTodos } from "../../domain/jobs/definition.ts";
import { type BoundaryAction, nextAtBoundary } from "../../domain/jobs/next.ts";
import { isOpen, type JobState, type StepState, stepOf, type Work } from "../../domain/jobs/state.ts";
import { isRefusal, messageOf } from "../../domain/refusal.ts";
import type { CommitOutcome, StepCommits } from "../../ports/step-commits.ts";
import type { Ui } from "../../ports/ui.ts";
import { Queue } from "../shared/queue.ts";
import type { Todos } from "../todos/todos.ts";
import type { Inspector } from "./inspector.ts";
import type { JobChecks } from "./job-checks.ts";
import type { JobFiles } from "./job-files.ts";
import type { Job } from "./job-store.ts";

/** Ends steps: check, checkpoint, record, commit. It does one thing at a time, between turns or inside `todo complete`. */
export class StepBoundary {
  readonly queue = new Queue();

  constructor(
    private readonly checks: JobChecks,
    private readonly files: JobFiles,
    private readonly inspector: Inspector,
    private readonly todos: Todos,
    private readonly commits: StepCommits,
    private readonly ui: Ui,
  ) {}

  /** Ends every step that is claimed, as far as its check allows. */
  endSteps(job: Job): Promise<void> {
    return this.queue.add(async () => {
      if (!nextAtBoundary(job.state)) return;
      await this.files.noteBranch(job);
      for (let action = nextAtBoundary(job.state); action && !job.isDetached; action = nextAtBoundary(job.state)) {
        await this.perform(job, action);
        if (stepOf(job.state, job.state.failing)?.proof.attempts.at(-1)?.status === "stopped") return;
      }
    });
  }

  /** Only from inside the queue. */
  async perform(job: Job, action: BoundaryAction): Promise<void> {
    switch (action.kind) {
      case "check":
        return this.check(job, action.check, action.step);
      case "inspect":
        await this.files.mark(job, "own");
        return job.record(await this.inspector.inspect(job.state));
      case "end step":
        return this.end(job, action.step);
      case "commit":
        return this.commit(job, action.step);
    }
  }

  /** Claims a step whose todo was closed without the job hearing of it, as just before a crash. */
  followTodo(job: Job, step: StepState | undefined): void {
    const todo = step && isOpen(step) && !step.closure ? this.todos.list.byId.get(step.id) : undefined;
    if (!todo || todo.status === "open") return;
    job.record({ kind: "claimed", step: todo.id, as: todo.status, by: todo.closedBy ?? "plan" });
  }

  private async check(job: Job, check: Check, step: string | undefined): Promise<void> {
    await this.files.mark(job, "own");
    const { mark: before } = job.state;
    const attempt = await this.checks.run(check);
    await this.files.mark(job, "check");
    job.record({ kind: "checked", step, attempt, before });
    if (tracksTodos(job.state)) this.followTodo(job, stepOf(job.state, step));
  }

  private async end(job: Job, id: string): Promise<void> {
    const { closure, proof } = stepOf(job.state, id) ?? {};
    if (closure && tracksTodos(job.state) && !job.isDetached) this.todos.closeIfOpen(id, closure.as, closure.by);
    // A check, or the end of a prompt's turn, has just taken the checkpoint.
    if (!proof?.isCurrent && tracksTodos(job.state)) await this.files.mark(job, "own");
    const { state } = job;
    const spans = [...(stepOf(state, id)?.work.spans ?? []), ...state.work.spans];
    job.record({ kind: "step ended", step: id, files: await this.files.changes(state, spans).catch(() => []) });
  }

  private async commit(job: Job, id: string | undefined): Promise<void> {
    const { work: lateWork, title: jobTitle } = job.state;
    const { work, title } = stepOf(job.state, id) ?? { work: lateWork, title: `Fix what checking "${jobTitle}" found` };
    const outcome = await this.commitWork(job.state, work, title).catch((error) => notCommitted(messageOf(error)));
    const lacksCheckpoint = work.checkpointProblem && "The step was not committed, because it has no checkpoint.";
    const problem = isRefusal(outcome) ? outcome.reason : lacksCheckpoint;
    if (problem) this.ui.notify(problem, "warning");
    job.record({
      kind: "committed",
      step: id,
      hash: outcome?.kind === "committed" ? outcome.hash : undefined,
      problem,
    });
  }

  /** What lies between the spans of a step was changed by someone else, as during a pause. */
  private async commitWork(job: JobState, { spans }: Work, title: string): Promise<CommitOutcome | undefined> {
    const [jobStart, from, to] = [job.origin, spans[0]?.from, spans.at(-1)?.to];
    if (!jobStart || !from || !to) return undefined;
    const gaps = spans.map((span, index) => ({ from: span.to, to: spans[index + 1]?.from ?? span.to }));
    const theirs = new Set((await this.files.changes(job, gaps)).map(({ path }) => path));
    const paths = (await this.files.changes(job, spans)).map(({ path }) => path);
    const mixed = paths.filter((path) => theirs.has(path));
    if (mixed.length > 0) return heldOtherWork(mixed);
    return this.commits.commit({ from, to, jobStart, paths, title: commitTitle(title) });
  }
}
