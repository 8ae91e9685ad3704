import type { ToolCall } from "../../domain/gate/call.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { PlanSettings } from "../plan/plan-settings.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";

/** Keeps planning, and read-only tasks, from changing anything. When in doubt it refuses. */
export class Gate {
  constructor(
    private readonly planMode: PlanMode,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
  ) {}

  /** For the host to ask before every tool call. The reason is written for the model. */
  async check(call: ToolCall): Promise<Refusal | undefined> {
    try {
      const { isPlanning } = this.planMode;
      if (!isPlanning && !this.turns.currentRun?.terms.readOnly) return undefined;
      // Loaded here, off the host's launch path.
      const { objectionTo } = await import("../../domain/gate/verdict.ts");
      const objection = objectionTo(call, await this.settings.read());
      const rule = isPlanning ? "Plan mode is read-only" : "This task, though not later ones, is read-only";
      return objection === undefined
        ? undefined
        : refuse(`${rule}: describe changes instead of making them. ${objection}`);
    } catch (error) {
      return refuse(`The call is blocked, because it could not be checked for plan mode: ${messageOf(error)}`);
    }
  }
}
