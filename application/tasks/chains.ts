import { hasStopped, isComplete, type Progress, progressLines, summarize } from "../../domain/chains/progress.ts";
import { formatReport, isWorthKeeping } from "../../domain/chains/report.ts";
import { notStarted } from "../../domain/chains/steps.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import { promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import type { TurnResult } from "../../domain/turns/run.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Facts } from "../../domain/workspace/facts.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import { type Outcome, tell } from "../outcome.ts";
import type { Prepare, Turn, TurnCoordinator } from "../turn-coordinator.ts";
import type { Workspace } from "../workspace.ts";
import type { Reports } from "./reports.ts";

const widget = "do-always";

/** Runs tasks one after another, each as its own turn. */
export class Chains {
  private state: "idle" | "running" | "stopped" = "idle";

  constructor(
    private readonly workspace: Workspace,
    private readonly turns: TurnCoordinator,
    private readonly reports: Reports,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    // A stopped chain's widget stays as a trace until the next prompt.
    turns.onRunStart(() => {
      if (this.state === "stopped") this.clear();
    });
  }

  async run(steps: readonly Task[], catalog: Catalog): Promise<Outcome> {
    if (this.state === "running") {
      return tell(this.ui, refuse("A chain is already running. Wait for it to finish, or abort its step with Esc."));
    }
    this.state = "running";
    try {
      if (this.turns.isBusy()) this.ui.notify("The chain will start when the agent is free.", "info");
      return await this.turns.claim("chain", (turn) => this.runSteps(turn, steps, catalog));
    } finally {
      if (this.state === "running") this.clear();
    }
  }

  private async runSteps(turn: Turn, steps: readonly Task[], { markers, report }: Catalog): Promise<Outcome> {
    const startedAt = this.clock.now();
    const started = this.clock.localTime(startedAt);
    const file = report ? this.reports.begin(started) : undefined;
    let progress: Progress = { steps: steps.map((step) => step.name), verdicts: [] };
    let atStart: Facts;
    let text = "";

    const prepare = async (step: Task): Promise<string | Refusal> => {
      const isFirst = progress.verdicts.length === 0;
      const guarded = isFirst ? steps : [step];
      const shown = isFirst ? steps.flatMap(({ prompt }) => promptNeeds(prompt)) : [];
      const facts = await this.workspace.read([...guarded.flatMap(guardNeeds), ...shown]);
      const blocked = guarded.map((task) => checkGuards(task, facts)).find(isRefusal);
      if (blocked) return blocked;
      if (isFirst) atStart = facts;
      this.ui.setWidget(widget, progressLines(progress, markers));
      return renderPrompt(step.prompt, atStart);
    };

    for (const [index, step] of steps.entries()) {
      const result = await this.takeStep(turn, index === 0 && !runsAtOnce(step), () => prepare(step));
      if (index === 0 && isRefusal(result)) return tell(this.ui, notStarted(result));
      progress = { ...progress, verdicts: [...progress.verdicts, verdictOf(result)] };
      text = formatReport(progress, started, this.clock.now() - startedAt);
      if (isWorthKeeping(progress)) await file?.save(text);
      if (hasStopped(progress)) break;
    }

    const path = await file?.finish();
    const message = summarize(progress) + (path ? ` Report: ${path}` : "");
    if (isComplete(progress)) {
      void this.ui.terminal?.showDocument(text, markers);
      return tell(this.ui, message);
    }
    this.state = "stopped";
    this.ui.setWidget(widget, progressLines(progress, markers));
    return tell(this.ui, refuse(message));
  }

  private takeStep(turn: Turn, fillsEditor: boolean, prepare: Prepare): Promise<TurnResult> {
    const { terminal } = this.ui;
    if (!terminal || !fillsEditor) return turn.send(prepare);
    return turn.handToUser(prepare, (prompt, onDeclined) => {
      this.ui.notify("Step 1 is in the editor. Enter starts the chain; Esc cancels it.", "info");
      return terminal.fillEditor(prompt, onDeclined);
    });
  }

  private clear(): void {
    this.state = "idle";
    this.ui.setWidget(widget, undefined);
  }
}
