import type { PlanState } from "../../domain/plans/state.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Messages } from "../catalog/messages.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { PlanContext } from "./plan-context.ts";

/** Entering and leaving plan mode, and sending a message in it. */
export class Planning {
  /** The state in which the shortcut last left plan mode. */
  private toggledOff: PlanState | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly context: PlanContext,
    private readonly jobs: JobStore,
    private readonly messages: Messages,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {}

  /** After a build that is over, this begins a new plan. */
  start(message: string): Promise<Outcome> {
    if (this.jobs.activeBuild && !this.jobs.unfinishedBuild) this.planMode.leave();
    return this.enter(message);
  }

  /** Enters planning, and sends the message if there is one. */
  async enter(message: string): Promise<Outcome> {
    const wasPlanning = this.planMode.isPlanning;
    this.planMode.enter();
    if (!wasPlanning)
      this.ui.notify("Plan mode is on: the agent can read, but not write, until you approve a plan.", "info");
    const prepare = async (): Promise<string | Refusal> => {
      const noModel = await this.context.selectModel();
      return noModel
        ? refuse(`Plan mode is on, but nothing can be sent. ${noModel.reason}`)
        : this.messages.expand(message);
    };
    if (message.trim() === "") {
      const ready = await prepare();
      if (isRefusal(ready)) return tell(this.ui, ready);
      return wasPlanning ? tell(this.ui, "Plan mode is already on.") : "done";
    }
    return this.turns.claim("user", async (turn) => {
      const result = await turn.send(prepare);
      turn.passOn();
      if (!("reply" in result)) this.ui.terminal?.fillEditor(message);
      if (result.kind === "completed") return "done";
      return tell(this.ui, isRefusal(result) ? result : refuse(`Your message's turn ${verdictOf(result).summary}`));
    });
  }

  exit(): Outcome {
    const { path } = this.planMode.state;
    this.planMode.leave();
    return tell(this.ui, `Plan mode is off.${path ? ` The plan stays at ${path}` : ""}`);
  }

  /** Off and on again comes back to the same plan. */
  async toggle(): Promise<Outcome> {
    const { planMode } = this;
    if (planMode.isPlanning) {
      const outcome = this.exit();
      this.toggledOff = planMode.state;
      return outcome;
    }
    if (planMode.state !== this.toggledOff) return this.start("");
    planMode.set({ ...planMode.state, phase: "planning" });
    return tell(this.ui, "Plan mode is on again.");
  }
}
