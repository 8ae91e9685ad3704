import { describeFailedTrial } from "../../domain/checks/check.ts";
import type { JobKind } from "../../domain/jobs/definition.ts";
import { isFailure } from "../../domain/jobs/doubts.ts";
import { type Action, type Facts, next, paused } from "../../domain/jobs/next.ts";
import { currentStep, type JobState } from "../../domain/jobs/state.ts";
import { messageOf } from "../../domain/refusal.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Bounds } from "../shared/bounds.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { JobChecks } from "./job-checks.ts";
import type { JobFiles } from "./job-files.ts";
import type { Job } from "./job-store.ts";
import type { JobTurns } from "./job-turns.ts";
import type { LimitWait } from "./limit-wait.ts";
import type { StepBoundary } from "./step-boundary.ts";

/** What the feature that compiles a kind of job adds to its running. */
export interface JobHooks {
  /** Why the job may not go on, such as its plan having been edited. */
  obstacle?(job: Job): Promise<string | undefined>;
  /** Resolves when what the feature writes about the job is on disk, so that a crash in the next step loses none. */
  saved?(): Promise<void>;
  /** Must record "reviewed", or "stopped". */
  review?(job: Job, turn: Turn, facts: Facts): Promise<void>;
  /** When the job has stopped. It may give a line for the receipt. */
  conclude?(job: Job): Promise<string | undefined>;
}

/** The one loop that runs every job: read the facts, ask what is next, do it. */
export class JobRunner {
  readonly hooks: { [Kind in JobKind]?: JobHooks } = {};

  constructor(
    private readonly boundary: StepBoundary,
    private readonly jobTurns: JobTurns,
    private readonly files: JobFiles,
    private readonly checks: JobChecks,
    private readonly limitWait: LimitWait,
    private readonly bounds: Bounds,
    private readonly workspace: Workspace,
    private readonly planMode: PlanMode,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  /** Resolves when the job has stopped, and never rejects. */
  async run(job: Job, turn: Turn): Promise<void> {
    let giveModelBack: (() => Promise<void>) | undefined;
    try {
      if (job.state.mayPrompt) giveModelBack = await this.jobTurns.borrowModel(job.state.kind, job.state.model);
      while (!job.state.stop) {
        const facts = await this.facts(job, turn);
        await this.perform(job, next(job.state, facts), turn, facts);
      }
    } catch (error) {
      job.record({ kind: "stopped", stop: { status: "failed", reason: messageOf(error) } });
    } finally {
      await giveModelBack?.();
    }
  }

  /** A first checkpoint, after the project's tests have shown whether they pass already. */
  async prepare(job: Job): Promise<void> {
    const { check, checkSource } = job.state;
    const baseline =
      check && checkSource === "project" ? await this.checks.run(check, "Trying the check first") : undefined;
    if (baseline?.status === "stopped") {
      return job.record({ kind: "stopped", stop: paused(`its check ${baseline.summary}`) });
    }
    if (baseline && isFailure(baseline)) this.ui.notify(describeFailedTrial(baseline), "warning");
    await this.files.mark(job, "foreign");
    job.record({ kind: "prepared", baseline: baseline && { ...baseline, output: "" } });
  }

  /** Read when the turn has come, and again if another run gets in meanwhile. */
  private async facts(job: Job, turn: Turn): Promise<Facts> {
    await turn.ready();
    const { latestRun } = this.turns;
    await this.boundary.queue.drained();
    const [limits, guard, obstacle] = await Promise.all([
      this.bounds.read(),
      this.unmetGuard(job.state),
      this.hooks[job.state.kind]?.obstacle?.(job),
      job.state.closing.length === 0 && this.files.noteBranch(job),
      this.hooks[job.state.kind]?.saved?.(),
    ]);
    if (this.turns.latestRun !== latestRun && !turn.isWithdrawn()) return this.facts(job, turn);
    const isCalledOff = turn.isWithdrawn() || job.isDetached;
    const isPlanning = this.planMode.isPlanning && job.state.kind !== "task";
    const general = (isPlanning && "plan mode is on") || (isCalledOff && "it was called off") || undefined;
    return {
      now: this.clock.now(),
      limits,
      guard,
      holdUp: this.jobTurns.holdUp(job, turn),
      obstacle: general ?? obstacle,
    };
  }

  private async unmetGuard(job: JobState): Promise<string | undefined> {
    const step = currentStep(job);
    if (step?.status !== "pending" || !step.guards?.length) return undefined;
    const task = { name: step.title, guards: step.guards };
    return checkGuards(task, await this.workspace.read(guardNeeds(task)))?.reason;
  }

  private async perform(job: Job, action: Action, turn: Turn, facts: Facts): Promise<void> {
    const { boundary } = this;
    switch (action.kind) {
      case "stop":
        return job.state.stop ? undefined : job.record({ kind: "stopped", stop: action.stop });
      case "prepare":
        return boundary.queue.add(() => this.prepare(job));
      case "send":
        return this.jobTurns.send(job, turn, action.purpose, facts.limits);
      case "wait":
        return this.limitWait.wait(job, turn, action.until);
      case "new round":
        return job.record({ kind: "round began" });
      case "review": {
        const { review } = this.hooks[job.state.kind] ?? {};
        const problem = "this host has no reviewer";
        return review ? review(job, turn, facts) : job.record({ kind: "reviewed", findings: [], problem });
      }
      default: {
        const isOfStep = job.state.closing.length > 0 || job.state.uncommitted !== undefined;
        return isOfStep ? boundary.endSteps(job) : boundary.queue.add(() => boundary.perform(job, action));
      }
    }
  }
}
