import type { JobDefinition } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { isSuccess } from "../../domain/jobs/status.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import type { Inputs } from "../../domain/tasks/placeholders.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { Jobs, StartOptions } from "../jobs/jobs.ts";
import type { Proposals } from "../proposals/proposals.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { TaskSteps } from "./task-steps.ts";

/** A task that the user picked on its own. */
export class SingleTasks {
  constructor(
    private readonly steps: TaskSteps,
    private readonly jobs: Jobs,
    private readonly store: JobStore,
    private readonly turns: TurnCoordinator,
    private readonly proposals: Proposals,
    private readonly ui: Ui,
  ) {}

  /** Undefined if the prompt only went into the editor. */
  async run(task: Task, catalog: Catalog, inputs: Inputs): Promise<JobResult | undefined> {
    const isEmpty = task.prompt.trim() === "" && !inputs.args;
    const refusal = isEmpty ? refuse(`"${task.name}" has no "prompt" to send.`) : await this.steps.admit([task]);
    if (refusal) return this.jobs.refuse("task", task.name, refusal);
    const terminal = runsAtOnce(task) || inputs.commits ? undefined : this.ui.terminal;
    const hasTerms =
      task.readOnly || task.neverPushes || task.check || task.projectCheck || task.model || task.thinking;
    if (terminal && !hasTerms) {
      const prompt = await this.prompt(task, inputs);
      if (isRefusal(prompt)) return this.jobs.refuse("task", task.name, prompt, "blocked");
      terminal.fillEditor(prompt);
      return undefined;
    }
    if (this.turns.isBusy()) this.ui.notify(`"${task.name}" will start when the agent is free.`, "info");
    const offer: StartOptions["offer"] = terminal && ((prompt, onDeclined) => terminal.fillEditor(prompt, onDeclined));
    return this.jobs.withTurn("task", (turn) => this.start(turn, task, catalog, inputs, offer));
  }

  /** The prompt with fresh facts, or the guard that blocks it. */
  async prompt(task: Task, inputs: Inputs): Promise<string | Refusal> {
    const steps = await this.steps.render([task], inputs);
    return isRefusal(steps) ? steps : (steps[0]?.prompt ?? "");
  }

  private async start(
    turn: Turn,
    task: Task,
    catalog: Catalog,
    inputs: Inputs,
    offer: StartOptions["offer"],
  ): Promise<JobResult | undefined> {
    if (!(await turn.ready())) return this.jobs.calledOff("task", task.name);
    const steps = await this.steps.compile([task], catalog, inputs);
    if (isRefusal(steps)) return this.jobs.refuse("task", task.name, steps, "blocked");
    const proposes = steps[0]?.proposes === true;
    const definition: JobDefinition = { id: this.store.newId(), kind: "task", title: task.name, steps };
    this.proposals.beforeTask(task, catalog, proposes);
    const result = await this.jobs.start(turn, definition, { offer });
    if (!result) {
      const news = `"${task.name}" has left the editor, so its readOnly, check and model do not apply to what you send.`;
      this.ui.notify(news, "info");
      return undefined;
    }
    if (!isSuccess(result.status)) this.proposals.hintAtPartial();
    else if (proposes) return (await this.proposals.conclude(turn, task.name, steps[0])) ?? result;
    else turn.passOn();
    return result;
  }
}
