import { tracksTodos } from "../../domain/jobs/definition.ts";
import { awaitsAfterBlock } from "../../domain/jobs/guests.ts";
import { stillOpen } from "../../domain/jobs/prompts.ts";
import { isFinished, isOpen, type StepState, stepOf } from "../../domain/jobs/state.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Todo, TodoEvent } from "../../domain/todos/todos.ts";
import type { Ui } from "../../ports/ui.ts";
import { inBackground } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { Guests } from "./guests.ts";
import type { JobChecks } from "./job-checks.ts";
import type { Job, JobStore } from "./job-store.ts";
import type { JobTurns } from "./job-turns.ts";
import type { StepBoundary } from "./step-boundary.ts";

const maxReasonCharacters = 1000;

/** What becomes of a job when someone changes a todo that is one of its steps. */
export class StepTodos {
  constructor(
    private readonly store: JobStore,
    private readonly todos: Todos,
    private readonly boundary: StepBoundary,
    private readonly jobTurns: JobTurns,
    private readonly guests: Guests,
    private readonly checks: JobChecks,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    todos.changed.on((event) => event && event.by !== "plan" && this.follow(event));
  }

  /** A todo that is created during a build is a step of it, unless another job is at work. */
  jobForNewTodos(): string | undefined {
    const build = this.store.unfinishedBuild;
    return (this.jobTurns.working?.state ?? build)?.id === build?.id ? build?.id : undefined;
  }

  /** A step with a check is only claimed. Its todo closes when the check has passed. */
  complete(todo: Todo): TodoEvent | Refusal | string {
    const { job, step } = this.find(todo.id) ?? {};
    if (!job || !step?.check || todo.status !== "open") return this.todos.close(todo, "completed", "model");
    if (this.turns.currentRun?.terms.readOnly)
      return refuse(`Todo ${todo.id} has a check, which cannot run in a read-only task.`);
    job.record({ kind: "claimed", step: todo.id, as: "completed", by: "model" });
    inBackground(this.ui, this.boundary.endSteps(job));
    return `Todo ${todo.id} is completed if its check passes. You will be told if it does not.`;
  }

  cancel(todo: Todo, reason: string): TodoEvent | Refusal {
    const step = this.find(todo.id)?.step;
    if (step && todo.status === "open" && !step.isAdded && reason.trim() === "") {
      return refuse(
        'The user approved this step. To cancel it, give the reason as "text", which they will review. If you cannot do it, use action "block".',
      );
    }
    return this.todos.close(todo, "cancelled", "model", reason.trim() || undefined);
  }

  /** Without an id, it is the current step that is blocked. */
  block(id: string | undefined, reason: string): string | Refusal {
    if (reason.trim() === "") return refuse('"block" needs "text" that says what you need from the user.');
    const build = this.store.unfinishedBuild;
    const job = this.find(id)?.job ?? this.jobTurns.working ?? (build && this.store.handle(build));
    if (!job) return refuse("No task, chain or build is running. Tell the user in your reply what you need.");
    const step = stepOf(job.state, id)?.id;
    job.record({
      kind: "stopped",
      stop: {
        status: "blocked",
        reason: excerpt(reason, maxReasonCharacters),
        awaits: awaitsAfterBlock(job.state),
        step,
      },
    });
    return "The work is stopped, and the user is shown your reason. Do nothing more until they answer.";
  }

  /** Waits until a step that was just closed has ended. Undefined if there is nothing to add to the call's result. */
  async ending(id: string, signal?: AbortSignal): Promise<string | Refusal | undefined> {
    const stop = (): void => this.checks.stop();
    signal?.addEventListener("abort", stop);
    await this.boundary.queue.drained();
    signal?.removeEventListener("abort", stop);
    const step = this.find(id)?.step;
    if (!step?.check || step.closure?.as === "cancelled") return undefined;
    return isOpen(step) ? refuse(stillOpen(step)) : `Completed todo ${id}. Its check passed.`;
  }

  private find(id: string | undefined): { readonly job: Job; readonly step: StepState } | undefined {
    const jobId = id === undefined ? undefined : this.todos.list.byId.get(id)?.plan;
    const state = jobId === undefined ? undefined : this.store.all.find((job) => tracksTodos(job) && job.id === jobId);
    const step = state && !isFinished(state) ? stepOf(state, id) : undefined;
    return state && step && { job: this.store.handle(state), step };
  }

  private follow(event: TodoEvent): void {
    if (event.kind === "created") {
      const build = event.plan === undefined ? undefined : this.store.unfinishedBuild;
      if (!build || build.id !== event.plan || stepOf(build, event.id)) return;
      this.store.handle(build).record({ kind: "step added", step: { id: event.id, title: event.text } });
      return;
    }
    if (event.kind !== "completed" && event.kind !== "cancelled") return;
    const { job, step } = this.find(event.id) ?? {};
    if (!job || !step || !isOpen(step)) return;
    if (step.closure?.by === event.by && step.closure.as === event.kind) return;
    if (event.by === "user") this.guests.catchUpIfIdle(job);
    job.record({ kind: "claimed", step: step.id, as: event.kind, by: event.by, reason: event.text });
    inBackground(this.ui, this.boundary.endSteps(job));
    if (event.by === "user") this.guests.concludeIfDue(job);
  }
}
