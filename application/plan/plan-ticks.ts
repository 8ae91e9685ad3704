import type { JobDefinition } from "../../domain/jobs/definition.ts";
import { isOpen, type JobState, type StepState } from "../../domain/jobs/state.ts";
import { pairSteps } from "../../domain/plans/build-steps.ts";
import { deservesTick, withoutUnprovenTicks } from "../../domain/plans/mirror.ts";
import { messageOf } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Todo } from "../../domain/todos/todos.ts";
import type { Ui } from "../../ports/ui.ts";
import type { StepTodos } from "../jobs/step-todos.ts";
import type { Todos } from "../todos/todos.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";

/** Says which way a step's tick should be. Undefined leaves it as it is. */
type Wanted = (step: StepState) => boolean | undefined;

const maxAttempts = 5;

/** Writes a build's progress into its plan, and closes the steps that someone else has ticked there. */
export class PlanTicks {
  private lastProblem: string | undefined;

  constructor(
    private readonly files: PlanFiles,
    private readonly todos: Todos,
    private readonly stepTodos: StepTodos,
    private readonly ui: Ui,
  ) {}

  /**
   * Closes the open steps that are ticked in `text`. A tick of the agent's only claims its step, and so does one on a
   * step that is `unproven`. Returns the ids of all of them.
   */
  async adopt(job: JobState, text: string, by: "user" | "model", unproven: readonly string[]): Promise<string[]> {
    const written = (await planReader()).writtenSteps(text) ?? [];
    const trusted = withoutUnprovenTicks(written, unproven);
    return pairSteps(written, job.steps).flatMap((step, index) => {
      const todo = step && isOpen(step) && !step.closure && this.todos.list.byId.get(step.id);
      if (!todo || !written[index]?.isTicked) return [];
      if (by === "user" && trusted[index]?.isTicked) this.todos.closeIfOpen(todo.id, "completed", "user");
      else this.claim(todo, by === "user");
      return todo.id;
    });
  }

  /** Ticks the steps that are done. Of the others, those in `unticked` lose their ticks. */
  write(job: JobState, unticked: readonly string[] = []): Promise<void> {
    const ids = new Set(unticked);
    return this.set(job, (step) => deservesTick(step) || (ids.has(step.id) ? false : undefined));
  }

  takeBack(job: JobState, steps: readonly StepState[]): Promise<void> {
    const undone = new Set(steps);
    return this.set(job, (step) => (undone.has(step) ? false : undefined));
  }

  async writeCheck({ plan, check }: JobDefinition): Promise<void> {
    const { withPlanCheck } = await planReader();
    if (plan && check) await this.edit(plan.path, (text) => withPlanCheck(text, check.command));
  }

  /** An earlier tick has shown as progress, so the user is told why it comes out. */
  private claim(todo: Todo, isEarlier: boolean): void {
    const news = `The agent ticked "${excerpt(todo.text, 60)}" outside the build. It counts once its check has passed.`;
    if (isEarlier) this.ui.notify(news, "warning");
    this.stepTodos.complete(todo);
  }

  /** Starts over if someone else writes the file meanwhile. Never rejects: a build does not stop for want of a tick. */
  private async edit(path: string, change: (text: string) => string): Promise<void> {
    try {
      for (let attempt = 1; attempt <= maxAttempts; attempt++) {
        const text = await this.files.read(path);
        const changed = text && change(text);
        if (!changed || changed === text || (await this.files.swap(path, text, changed))) return;
      }
      throw new Error("it keeps changing");
    } catch (error) {
      const problem = `The build's progress cannot be written to ${path}: ${messageOf(error)}. This session still has it.`;
      if (problem !== this.lastProblem) this.ui.notify(problem, "warning");
      this.lastProblem = problem;
    }
  }

  private async set({ plan, steps }: JobState, wanted: Wanted): Promise<void> {
    if (!plan) return;
    const { writtenSteps, withTicks } = await planReader();
    await this.edit(plan.path, (text) => {
      const ticks = pairSteps(writtenSteps(text) ?? [], steps).flatMap((step, index): [number, boolean][] => {
        const isTicked = step && wanted(step);
        return isTicked === undefined ? [] : [[index, isTicked]];
      });
      return withTicks(text, new Map(ticks));
    });
  }
}
