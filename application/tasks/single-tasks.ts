import { planBlockRequest } from "../../domain/proposals/wording.ts";
import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { asksForPlan, runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Proposals } from "../proposals/proposals.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { TaskRunner } from "./task-runner.ts";

/** A task that the user picked on its own. */
export class SingleTasks {
  constructor(
    private readonly runner: TaskRunner,
    private readonly workspace: Workspace,
    private readonly turns: TurnCoordinator,
    private readonly proposals: Proposals,
    private readonly ui: Ui,
  ) {}

  async run(task: Task, catalog: Catalog, inputs: Inputs): Promise<Outcome> {
    if (task.prompt.trim() === "" && !inputs.args) {
      return fail(this.ui, `"${task.name}" has no "prompt" to send.`);
    }
    const refusal = await this.runner.admit([task]);
    if (refusal) return tell(this.ui, refusal);
    const viaEditor = this.ui.terminal !== undefined && !runsAtOnce(task) && !inputs.commits;
    const hasTerms = task.readOnly || task.neverPushes || task.check || task.model || task.thinking;
    if (viaEditor && !hasTerms) return this.fillEditor(task, inputs);

    if (this.turns.isBusy()) this.ui.notify(`"${task.name}" will start when the agent is free.`, "info");
    const wantsPlan = asksForPlan(task, catalog.questionnaire);
    const prepare = async (): Promise<string | Refusal> => {
      const prompt = await this.prompt(task, inputs);
      if (isRefusal(prompt)) return prompt;
      this.proposals.beforeTask(task, catalog, wantsPlan);
      return wantsPlan ? `${planBlockRequest}\n\n${prompt}` : prompt;
    };
    return this.turns.claim("user", async (turn) => {
      const { result, verdict } = await this.runner.run(turn, task, prepare, viaEditor);
      if (isRefusal(result)) return tell(this.ui, result);
      if (viaEditor && result.kind === "withdrawn") {
        return tell(
          this.ui,
          `"${task.name}" has left the editor, so its readOnly, check and model do not apply to what you send.`,
        );
      }
      const message = `${catalog.markers[verdict.status]} ${task.name} ${verdict.summary}`;
      if (verdict.status !== "completed") return fail(this.ui, message + this.proposals.hintAtPartial());
      if (wantsPlan) return this.proposals.conclude(turn, message, this.runner.optionsFor(task));
      turn.passOn();
      return tell(this.ui, message);
    });
  }

  /** The prompt with fresh facts, or the guard that blocks it. */
  async prompt(task: Task, inputs: Inputs): Promise<string | Refusal> {
    const facts = await this.workspace.read([...guardNeeds(task), ...promptNeeds(task.prompt)]);
    return checkGuards(task, facts) ?? renderPrompt(task.prompt, facts, inputs);
  }

  private async fillEditor(task: Task, inputs: Inputs): Promise<Outcome> {
    const prompt = await this.prompt(task, inputs);
    if (isRefusal(prompt)) return tell(this.ui, prompt);
    this.ui.terminal?.fillEditor(prompt);
    return "done";
  }
}
