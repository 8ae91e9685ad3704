import { checkOf } from "../../domain/checks/check.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import type { Offered } from "../../domain/proposals/state.ts";
import { type ChosenItem, executionPrompt, itemText, listProposal } from "../../domain/proposals/wording.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { CheckRunner } from "../checks/check-runner.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Turn } from "../shared/turn.ts";
import type { Todos } from "../todos/todos.ts";

/** Has the user choose from a proposal, and makes a job of what they chose. Outside the terminal it lists the items. */
export class Questionnaires {
  constructor(
    private readonly config: TaskConfig,
    private readonly planMode: PlanMode,
    private readonly todos: Todos,
    private readonly jobs: Jobs,
    private readonly store: JobStore,
    private readonly checks: CheckRunner,
    private readonly ui: Ui,
  ) {}

  /** Undefined if nothing was chosen. */
  async present(turn: Turn, offered: Offered): Promise<JobResult | undefined> {
    const { ui } = this;
    const { markers } = this.config.latest;
    if (offered.lost) ui.notify(offered.lost, "warning");
    const chosen = await ui.terminal?.pickItems(offered, markers);
    if (chosen && (await this.mayWrite())) return this.carryOut(turn, offered, chosen);
    const withdrawn = "Nothing was sent. /do-always replan opens the proposal again.";
    ui.notify(ui.terminal ? withdrawn : listProposal(offered, markers), "info");
    return undefined;
  }

  private async mayWrite(): Promise<boolean> {
    if (!this.planMode.isPlanning) return true;
    const leaves = await this.ui.dialogs?.confirm("Leave plan mode, so that the agent can make these changes?");
    if (leaves) this.planMode.leave();
    return leaves === true;
  }

  /** The todos are made even if nothing can be sent, so that the choice is not lost. */
  private async carryOut(turn: Turn, { task }: Offered, chosen: readonly ChosenItem[]): Promise<JobResult | undefined> {
    const check = checkOf({ check: await this.checks.projectCommand("test") });
    const id = this.store.newId();
    const texts = new Set(chosen.map(itemText));
    // An item that is chosen a second time moves to the new job.
    for (const todo of this.todos.open) {
      if (todo.createdBy === "plan" && texts.has(todo.text)) this.todos.close(todo, "cancelled", "plan");
    }
    const items = chosen.map((choice) => ({ ...choice, id: this.todos.createStep(itemText(choice), id) }));
    return this.jobs.start(turn, {
      id,
      kind: "items",
      title: task ? `Items from ${task}` : "The chosen items",
      steps: items.map(({ id, item }) => ({ id, title: item.title })),
      check,
      checkSource: check && "project",
      opening: executionPrompt(items),
    });
  }
}
