import { type Attempt, attemptOf, type Check, repairPrompt, type Verification } from "../../domain/checks/check.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import { type Verdict, verdictOf } from "../../domain/turns/verdict.ts";
import type { Clock } from "../../ports/clock.ts";
import type { CommandRunner } from "../../ports/command-runner.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { RunOptions, Turn } from "./turn.ts";

const whilePlanning: Attempt = {
  status: "stopped",
  summary: "was not run, because plan mode is on",
  output: "",
  milliseconds: 0,
};

/** Runs a check, and has the agent repair a failure. */
export class Checks {
  /** The command that is running now. */
  running: string | undefined;

  constructor(
    private readonly commands: CommandRunner,
    private readonly planMode: PlanMode,
    private readonly project: Project,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  async verify(turn: Turn, check: Check, options: RunOptions = {}): Promise<Verification> {
    const history: (Attempt | Verdict)[] = [];
    for (let repairs = 0; ; repairs++) {
      const attempt = await this.attempt(turn, check);
      history.push(attempt);
      if (attempt.status !== "failed" || repairs >= check.retries) return { ...attempt, history };
      const prepare = async (): Promise<string | Refusal> => {
        if (this.planMode.isPlanning) return refuse("plan mode is on");
        this.ui.notify(`The check ${attempt.summary}. Repair ${repairs + 1} of ${check.retries}.`, "warning");
        return repairPrompt(check, attempt);
      };
      const repair = verdictOf(await turn.send(prepare, options));
      history.push(repair);
      if (repair.status !== "completed") {
        const status = repair.status === "failed" ? "failed" : "stopped";
        return { status, summary: `${attempt.summary}, and its repair ${repair.summary}`, history };
      }
    }
  }

  private async attempt(turn: Turn, { command, timeoutSeconds }: Check): Promise<Attempt> {
    if (!(await turn.ready())) return { status: "stopped", summary: "was called off", output: "", milliseconds: 0 };
    if (this.planMode.isPlanning) return whilePlanning;
    const startedAt = this.clock.now();
    const script = this.commands.start({ script: command, cwd: this.project.cwd, timeoutMs: timeoutSeconds * 1000 });
    let wasStopped = false;
    const stop = (): void => {
      wasStopped = true;
      script.stop();
    };
    const listeners = [turn.onWithdrawn(stop), this.planMode.changed.on(() => this.planMode.isPlanning && stop())];
    this.show(command);
    const exit = await script.result;
    this.show(undefined);
    for (const stopListening of listeners) stopListening();
    return attemptOf(exit, this.clock.now() - startedAt, wasStopped);
  }

  private show(command: string | undefined): void {
    this.running = command;
    const text =
      command && `Running the check (${this.ui.terminal ? "Esc" : "/cadence stop"} stops it): ${excerpt(command, 200)}`;
    this.ui.setWidget("cadence-check", text ? [{ text, tone: "warning" }] : undefined);
    if (command && !this.ui.dialogs) this.ui.notify(`Running the check: ${command}`, "info");
  }
}
