import { hasStopped, isComplete, type Progress, progressLines, summarize } from "../../domain/chains/progress.ts";
import type { UnfinishedChain } from "../../domain/chains/state.ts";
import { notStarted, storedSteps } from "../../domain/chains/steps.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import { lines } from "../../domain/text/joined.ts";
import type { Markers } from "../../domain/text/markers.ts";
import type { Verdict } from "../../domain/turns/verdict.ts";
import type { Facts } from "../../domain/workspace/facts.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { fail, inBackground, type Outcome, tell } from "../shared/outcome.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { ChainRecord } from "./chain-record.ts";
import { Report, type ReportPorts } from "./report.ts";
import type { TaskRunner } from "./task-runner.ts";

const whilePlanning = refuse("A chain cannot run while planning. Leave plan mode with /planit:exit.");
const completedEarlier: Verdict = { status: "completed", summary: "completed earlier", reply: "" };

/** Runs tasks one after another, each as its own turn. */
export class Chains {
  private state: "idle" | "running" | "stopped" = "idle";
  private readonly ui: Ui;

  constructor(
    private readonly runner: TaskRunner,
    private readonly workspace: Workspace,
    private readonly turns: TurnCoordinator,
    private readonly planMode: PlanMode,
    private readonly record: ChainRecord,
    private readonly ports: ReportPorts,
  ) {
    this.ui = ports.ui;
    // A stopped chain's widget stays as a trace until the next prompt.
    turns.runStarted.on(() => this.state === "stopped" && this.clear());
  }

  get isRunning(): boolean {
    return this.state === "running";
  }

  describe(): string | undefined {
    const chain = this.record.unfinished;
    if (!chain) return undefined;
    const place = `step ${chain.completed + 1}/${chain.steps.length}, ${chain.steps[chain.completed]}`;
    return this.isRunning ? `running, at ${place}` : `stopped at ${place}; /do-always resume goes on`;
  }

  run(steps: readonly Task[], catalog: Catalog, { args }: Inputs): Promise<Outcome> {
    return this.start(steps, { steps: steps.map(({ name }) => name), completed: 0, args }, catalog);
  }

  async resume(menu: Menu): Promise<Outcome> {
    const chain = this.record.unfinished;
    if (!chain) return fail(this.ui, "There is no stopped chain to resume on this branch.");
    const steps = storedSteps(menu, chain.steps.slice(chain.completed));
    return isRefusal(steps) ? tell(this.ui, steps) : this.start(steps, chain, menu.catalog);
  }

  private async start(remaining: readonly Task[], chain: UnfinishedChain, catalog: Catalog): Promise<Outcome> {
    if (this.planMode.isPlanning) return tell(this.ui, whilePlanning);
    if (this.state === "running") {
      return fail(this.ui, "A chain is already running. Wait for it to finish, or abort its step with Esc.");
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
    const report = await Report.begin(this.ports, chain, catalog.report);
    let progress: Progress = { steps: chain.steps, verdicts: Array(chain.completed).fill(completedEarlier) };
    let atStart: Facts | undefined;
    this.record.follow(chain);

    for (const step of remaining) {
      const isFirst = step === remaining[0];
      const viaEditor = isFirst && chain.completed === 0 && !runsAtOnce(step) && this.ui.terminal !== undefined;
      const prepare = async (): Promise<string | Refusal> => {
        const facts = await (isFirst ? this.factsIfClear(remaining, remaining) : this.factsIfClear([step], []));
        if (isRefusal(facts)) return facts;
        if (isFirst || !atStart) atStart = facts;
        if (viaEditor) this.ui.notify("Step 1 is in the editor. Enter starts the chain; Esc cancels it.", "info");
        else this.record.save(progress, report.path);
        this.show(progress, markers);
        return renderPrompt(step.prompt, atStart, chain);
      };
      const { result, verdict } = await this.runner.run(turn, step, prepare, viaEditor);
      if (isFirst && isRefusal(result)) return tell(this.ui, notStarted(result));
      progress = { ...progress, verdicts: [...progress.verdicts, verdict] };
      // A chain that was never sent must not take the place of one that can be resumed.
      if (isFirst && result.kind === "withdrawn") return this.stop(progress, markers, summarize(progress));
      await report.save(progress);
      if (hasStopped(progress)) break;
    }
    return this.conclude(progress, report, markers);
  }

  private async conclude(progress: Progress, report: Report, markers: Markers): Promise<Outcome> {
    await report.finish();
    const canResume = this.record.save(progress, report.path);
    const message = summarize(progress) + (report.path ? ` Report: ${report.path}` : "");
    if (!isComplete(progress)) {
      return this.stop(progress, markers, lines(message, canResume && "/do-always resume goes on from that step."));
    }
    const shown = this.ui.terminal?.showDocument({ format: "markdown", text: report.text }, markers);
    if (shown) inBackground(this.ui, shown);
    return tell(this.ui, message);
  }

  /** The facts that the `rendered` tasks' prompts need, unless plan mode or a guard of the `guarded` ones blocks. */
  private async factsIfClear(guarded: readonly Task[], rendered: readonly Task[]): Promise<Facts | Refusal> {
    const facts = await this.workspace.read([
      ...guarded.flatMap(guardNeeds),
      ...rendered.flatMap(({ prompt }) => promptNeeds(prompt)),
    ]);
    if (this.planMode.isPlanning) return whilePlanning;
    return guarded.map((task) => checkGuards(task, facts)).find(isRefusal) ?? facts;
  }

  private stop(progress: Progress, markers: Markers, message: string): Outcome {
    this.state = "stopped";
    this.show(progress, markers);
    return fail(this.ui, message);
  }

  private show(progress: Progress, markers: Markers): void {
    this.ui.setWidget("do-always", progressLines(progress, markers), "below");
  }

  private clear(): void {
    this.state = "idle";
    this.ui.setWidget("do-always", undefined);
  }
}
