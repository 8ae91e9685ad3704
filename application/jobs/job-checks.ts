import type { Attempt, Check } from "../../domain/checks/check.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Ui } from "../../ports/ui.ts";
import type { CheckRunner, RunningCheck } from "../checks/check-runner.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";

const whilePlanning: Attempt = {
  status: "stopped",
  summary: "was not run, because plan mode is on",
  output: "",
  milliseconds: 0,
};

/** Runs a job's check where the user can see it and stop it. */
export class JobChecks {
  private current: { readonly command: string; readonly process: RunningCheck } | undefined;

  constructor(
    private readonly runner: CheckRunner,
    private readonly planMode: PlanMode,
    turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    turns.calledOff.on(() => this.stop());
    planMode.changed.on(() => planMode.isPlanning && this.stop());
  }

  get running(): string | undefined {
    return this.current?.command;
  }

  stop(): void {
    this.current?.process.stop();
  }

  async run(check: Check, activity = "Running the check"): Promise<Attempt> {
    if (this.planMode.isPlanning) return whilePlanning;
    const { ui } = this;
    const { command } = check;
    const text = `${activity} (${ui.terminal ? "Esc" : "/cadence stop"} stops it): ${excerpt(command, 200)}`;
    ui.setWidget("cadence-check", [{ text, tone: "warning" }]);
    if (!ui.dialogs) ui.notify(`${activity}: ${command}`, "info");
    this.current = { command, process: this.runner.start(check) };
    const attempt = await this.current.process.result;
    this.current = undefined;
    ui.setWidget("cadence-check", undefined);
    // Only a failure's output is of use, and the attempt is stored in the session.
    return attempt.status === "failed" ? attempt : { ...attempt, output: "" };
  }
}
