import type { Offered } from "../../domain/proposals/state.ts";
import { type ChosenItem, executionPrompt, itemText, listProposal } from "../../domain/proposals/wording.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { Turn } from "../shared/turn.ts";
import type { Todos } from "../todos/todos.ts";

/** Has the user choose from a proposal, and sends what they chose. Outside the terminal it lists the items. */
export class Questionnaires {
  constructor(
    private readonly config: TaskConfig,
    private readonly planMode: PlanMode,
    private readonly todos: Todos,
    private readonly ui: Ui,
  ) {}

  async present(turn: Turn, offered: Offered, onSending: () => void): Promise<Outcome> {
    const { markers } = this.config.latest;
    if (offered.lost) this.ui.notify(offered.lost, "warning");
    if (!this.ui.terminal) return tell(this.ui, listProposal(offered, markers));
    const chosen = await this.ui.terminal.pickItems(offered, markers);
    if (!chosen || !(await this.mayWrite())) {
      return tell(this.ui, "Nothing was sent. /do-always replan opens the proposal again.");
    }
    const result = await turn.send(async () => {
      onSending();
      return this.prompt(chosen);
    });
    const { status, summary } = verdictOf(result);
    return status === "completed" ? "done" : fail(this.ui, `The chosen items: ${summary}. They are in /todos.`);
  }

  private async mayWrite(): Promise<boolean> {
    if (!this.planMode.isPlanning) return true;
    const leaves = await this.ui.dialogs?.confirm("Leave plan mode, so that the agent can make these changes?");
    if (leaves) this.planMode.leave();
    return leaves === true;
  }

  /** The todos are made even if nothing can be sent, so that the choice is not lost. */
  private prompt(chosen: readonly ChosenItem[]): string | Refusal {
    const items = chosen.map((choice) => ({ ...choice, id: this.todos.ensure(itemText(choice)) }));
    return this.planMode.isPlanning ? refuse("plan mode is on") : executionPrompt(items);
  }
}
