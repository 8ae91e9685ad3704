import { hasStopped, isComplete, type Progress, progressLines, summarize } from "../../domain/chains/progress.ts";
import { chainEventSchema, type UnfinishedChain } from "../../domain/chains/state.ts";
import { notStarted, storedSteps } from "../../domain/chains/steps.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import type { Markers } from "../../domain/text/markers.ts";
import { isSettled } from "../../domain/turns/run.ts";
import type { Verdict } from "../../domain/turns/verdict.ts";
import type { Facts } from "../../domain/workspace/facts.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../plan/plan-mode.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import { latestOf, Stream } from "../shared/stream.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Reports } from "./reports.ts";
import type { TaskRunner } from "./task-runner.ts";

const whilePlanning = refuse("A chain cannot run while planning. Leave plan mode with /planit:exit.");
const completedEarlier: Verdict = { status: "completed", summary: "completed earlier", reply: "" };

/** Runs tasks one after another, each as its own turn. */
export class Chains {
  private state: "idle" | "running" | "stopped" = "idle";
  private branchMoves = 0;
  private readonly stored: Stream<{ unfinished: UnfinishedChain | null }, { unfinished: UnfinishedChain | null }>;

  constructor(
    private readonly runner: TaskRunner,
    private readonly workspace: Workspace,
    private readonly turns: TurnCoordinator,
    private readonly reports: Reports,
    private readonly planMode: PlanMode,
    session: SessionStore,
    private readonly ui: Ui,
  ) {
    this.stored = new Stream(latestOf("cadence-chain", chainEventSchema, { unfinished: null }), session, ui);
    session.onBranchChange(() => this.branchMoves++);
    // A stopped chain's widget stays as a trace until the next prompt.
    turns.runStarted.on(() => this.state === "stopped" && this.clear());
  }

  describe(): string | undefined {
    const chain = this.stored.state.unfinished;
    const place = chain && `step ${chain.completed + 1}/${chain.steps.length}, ${chain.steps[chain.completed]}`;
    return place
      ? this.state === "running"
        ? `running, at ${place}`
        : `stopped at ${place}; /do-always resume goes on`
      : undefined;
  }

  run(steps: readonly Task[], catalog: Catalog, { args }: Inputs): Promise<Outcome> {
    return this.start(steps, { steps: steps.map(({ name }) => name), completed: 0, args }, catalog);
  }

  async resume(menu: Menu): Promise<Outcome> {
    const chain = this.stored.state.unfinished;
    if (!chain) return tell(this.ui, refuse("There is no stopped chain to resume on this branch."));
    const steps = storedSteps(menu, chain.steps.slice(chain.completed));
    return isRefusal(steps) ? tell(this.ui, steps) : this.start(steps, chain, menu.catalog);
  }

  private async start(remaining: readonly Task[], chain: UnfinishedChain, catalog: Catalog): Promise<Outcome> {
    if (this.planMode.isPlanning) return tell(this.ui, whilePlanning);
    if (this.state === "running") {
      return tell(this.ui, refuse("A chain is already running. Wait for it to finish, or abort its step with Esc."));
    }
    this.state = "running";
    try {
      const refusal = await this.runner.admit(remaining);
      if (refusal) return tell(this.ui, notStarted(refusal));
      if (this.turns.isBusy()) this.ui.notify("The chain will start when the agent is free.", "info");
      return await this.turns.claim("chain", (turn) => this.runSteps(turn, remaining, chain, catalog));
    } finally {
      if (this.state === "running") this.clear();
    }
  }

  private async runSteps(
    turn: Turn,
    remaining: readonly Task[],
    chain: UnfinishedChain,
    catalog: Catalog,
  ): Promise<Outcome> {
    const { markers } = catalog;
    const report = await this.reports.begin(chain, catalog.report);
    let progress: Progress = { steps: chain.steps, verdicts: Array(chain.completed).fill(completedEarlier) };
    let atStart: Facts;
    const movesAtStart = this.branchMoves;
    // A chain that never left the editor, or whose branch the user has left, is not this branch's to resume.
    let hasBegun = false;
    const isOnRecord = (): boolean => hasBegun && this.branchMoves === movesAtStart;
    const remember = (): void => {
      if (!isOnRecord()) return;
      const completed = progress.verdicts.filter(({ status }) => status === "completed").length;
      const unfinished = isComplete(progress) ? null : { ...chain, completed, reportPath: report.path };
      if (JSON.stringify(unfinished) !== JSON.stringify(this.stored.state.unfinished))
        this.stored.record({ unfinished });
    };

    for (const step of remaining) {
      const isFirst = step === remaining[0];
      const viaEditor = isFirst && chain.completed === 0 && !runsAtOnce(step) && this.ui.terminal !== undefined;
      const prepare = async (): Promise<string | Refusal> => {
        const guarded = isFirst ? remaining : [step];
        const shown = isFirst ? remaining.flatMap(({ prompt }) => promptNeeds(prompt)) : [];
        const facts = await this.workspace.read([...guarded.flatMap(guardNeeds), ...shown]);
        const blocked = this.planMode.isPlanning
          ? whilePlanning
          : guarded.map((task) => checkGuards(task, facts)).find(isRefusal);
        if (blocked) return blocked;
        if (isFirst) atStart = facts;
        hasBegun ||= !viaEditor;
        remember();
        this.show(progress, markers);
        if (viaEditor) this.ui.notify("Step 1 is in the editor. Enter starts the chain; Esc cancels it.", "info");
        return renderPrompt(step.prompt, atStart, chain);
      };
      const { result, verdict } = await this.runner.run(turn, step, prepare, viaEditor);
      if (isFirst && isRefusal(result)) return tell(this.ui, notStarted(result));
      hasBegun ||= isSettled(result);
      progress = { ...progress, verdicts: [...progress.verdicts, verdict] };
      await report.save(progress);
      if (hasStopped(progress)) break;
    }

    await report.finish();
    remember();
    const message = summarize(progress) + (report.path ? ` Report: ${report.path}` : "");
    if (isComplete(progress)) {
      if (this.ui.terminal)
        inBackground(this.ui, this.ui.terminal.showDocument({ format: "markdown", text: report.text }, markers));
      return tell(this.ui, message);
    }
    this.state = "stopped";
    this.show(progress, markers);
    return tell(this.ui, refuse(isOnRecord() ? `${message}\n/do-always resume goes on from that step.` : message));
  }

  private show(progress: Progress, markers: Markers): void {
    this.ui.setWidget("do-always", progressLines(progress, markers), "below");
  }

  private clear(): void {
    this.state = "idle";
    this.ui.setWidget("do-always", undefined);
  }
}
