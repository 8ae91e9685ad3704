import type { JobDefinition } from "../../domain/jobs/definition.ts";
import type { JobEvent } from "../../domain/jobs/events.ts";
import { isFinished, type JobState, stepOf } from "../../domain/jobs/state.ts";
import { stepsUndone, unprovenSteps } from "../../domain/plans/mirror.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobRunner } from "../jobs/job-runner.ts";
import type { Job, JobStore } from "../jobs/job-store.ts";
import type { StepBoundary } from "../jobs/step-boundary.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { inBackground } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanEdits } from "./plan-edits.ts";
import type { PlanTicks } from "./plan-ticks.ts";
import { StrayTicks } from "./stray-ticks.ts";

/** Each write parses the whole plan, so steps that end in quick succession share one, and a longer plan waits longer. */
function writeEveryMs(steps: number): number {
  return Math.max(500, 10 * steps);
}

/** Decides when the plan's file and its build are brought into line. It works in the queue that ends steps, so never during a check. */
export class PlanWatch {
  /** The last text in which no tick was news. */
  private seen: string | undefined;
  private agentMayHaveWritten = false;
  private pending = 0;
  private writtenAt = Number.NEGATIVE_INFINITY;
  /** Set while a write is owed. */
  private cancelTimer: Cancel | undefined;
  /** Whether the build's record says that the agent is at work. Undefined until the ticks have been looked at once. */
  private isGuarded: boolean | undefined;

  constructor(
    private readonly ticks: PlanTicks,
    private readonly edits: PlanEdits,
    private readonly records: BuildRecords,
    private readonly store: JobStore,
    private readonly boundary: StepBoundary,
    runner: JobRunner,
    private readonly planMode: PlanMode,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    runner.hooks.build = {
      ...runner.hooks.build,
      obstacle: (job) => this.obstacle(job),
      conclude: (job) => this.conclude(job),
    };
    store.recorded.on(({ job, event }) => job.kind === "build" && this.hear(job, event));
    store.moved.on((left) => this.follow(left?.build));
    const strays = new StrayTicks(records, edits);
    turns.runStarted.on(() => {
      this.beforeRun();
      inBackground(ui, strays.beforeRun(this.watchedBuild?.plan?.path));
    });
    turns.runEnded.on(() => {
      this.afterRun();
      const released = strays.afterRun();
      // A session that is ending waits for this queue.
      inBackground(
        ui,
        boundary.queue.add(() => released),
      );
    });
  }

  /** Before a build starts or goes on: its check goes into the plan, and the plan's text on record. */
  async approved(definition: JobDefinition): Promise<void> {
    const { path, text } = definition.plan ?? {};
    if (path === undefined || text === undefined) return;
    await this.queue(async () => {
      const wasClean = await this.edits.isClean(path);
      if (definition.checkSource !== "project") await this.ticks.writeCheck(definition);
      await this.records.write({
        path,
        approved: text,
        wasClean,
        options: definition.options,
        unproven: (await this.records.read(path))?.unproven ?? [],
      });
      this.seen = undefined;
      this.isGuarded = undefined;
    });
  }

  /** For a plan that was replaced by an older version, whose ticks say nothing of the build as it is now. */
  rewrite(): Promise<void> {
    return this.queue(async () => {
      const { build } = this.store.jobs;
      if (build && build.id === this.planMode.state.buildId)
        await this.write(
          build,
          build.steps.map(({ id }) => id),
        );
    });
  }

  private get build(): JobState | undefined {
    const { build } = this.store.jobs;
    return build?.plan && build.isPrepared && !isFinished(build) ? build : undefined;
  }

  private get watchedBuild(): JobState | undefined {
    return this.planMode.isPlanning ? undefined : this.build;
  }

  private async obstacle(job: Job): Promise<string | undefined> {
    if (this.store.activeBuild?.id !== job.state.id) return "plan mode was left";
    const text = await this.edits.read(job.state);
    await this.queue(() => this.look(text, this.agentMayHaveWritten));
    await this.boundary.queue.drained();
    return (await this.edits.changeSteps(job.state, text)) ? "the plan's steps were edited" : undefined;
  }

  private async conclude(job: Job): Promise<string | undefined> {
    if (job.isDetached) return undefined;
    await this.queue(() => this.write(job.state));
    return isFinished(job.state) ? undefined : this.edits.describe(job.state);
  }

  private hear(job: JobState, event: JobEvent): void {
    if (event.kind === "step ended") this.writeSoon(job);
    // To a later session, the project's tests would be the plan's own check. That is fair only if they passed at the start.
    if (event.kind === "prepared" && event.baseline?.status === "passed") this.later(() => this.ticks.writeCheck(job));
    if (event.kind === "rewound") this.follow(job.beforeRewind);
    if (event.kind === "rewind undone") this.follow(undefined);
    const failed = event.kind === "checked" && event.attempt.status !== "passed" && stepOf(job, event.step);
    if (failed) this.later(() => this.ticks.takeBack(job, [failed]));
  }

  /** The file goes with the user, away from how the build stood in `left`. */
  private follow(left: JobState | undefined): void {
    this.later(async () => {
      const { build } = this.store.jobs;
      if (left) await this.ticks.takeBack(left, stepsUndone(left, build));
      if (build) await this.write(build);
      this.seen = undefined;
    });
  }

  /** The file is read at once, before the agent can change it. What is ticked by then, the user has ticked. */
  private beforeRun(): void {
    const build = this.watchedBuild;
    if (!build) return;
    const before = this.pending === 0 && !this.agentMayHaveWritten ? this.edits.read(build) : undefined;
    this.agentMayHaveWritten = true;
    this.later(async () => this.look(await before, false));
  }

  private afterRun(): void {
    if (!this.agentMayHaveWritten && !this.watchedBuild) return;
    this.later(async () => {
      await this.look(this.build && (await this.edits.read(this.build)), true);
      this.agentMayHaveWritten = this.turns.currentRun !== undefined;
    });
  }

  private async look(text: string | undefined, isAgents: boolean): Promise<void> {
    const { build } = this;
    if (build && text !== undefined && text !== this.seen) await this.takeUpTicks(build, text, isAgents);
    if (build && this.isGuarded === !this.isAtWork(build)) await this.note(build);
  }

  private async takeUpTicks(build: JobState, text: string, isAgents: boolean): Promise<void> {
    const isFirstLook = this.isGuarded === undefined;
    // While the build was at rest, a run in another session may have ticked a step.
    const record = this.isGuarded ? undefined : await this.records.read(build.plan?.path);
    const adopted = await this.ticks.adopt(build, text, isAgents ? "model" : "user", record?.unproven ?? []);
    this.seen = adopted.length === 0 ? text : undefined;
    // A tick that only claims its step comes out until the check has passed.
    if (adopted.length > 0) await this.write(this.build ?? build, adopted);
    if (isFirstLook) await this.note(build);
  }

  private writeSoon({ steps, stop }: JobState): void {
    if (this.cancelTimer) return;
    const write = (): void =>
      this.later(async () => {
        const { build } = this.store.jobs;
        if (build) await this.write(build);
      });
    const wait = writeEveryMs(steps.length) - Math.max(0, this.clock.now() - this.writtenAt);
    // A stopped build has no end to come, at which the last ticks would be written.
    if (wait <= 0 || stop) write();
    else this.cancelTimer = this.clock.after(wait, write);
  }

  private async write(build: JobState, unticked?: readonly string[]): Promise<void> {
    this.cancelTimer?.();
    this.cancelTimer = undefined;
    await this.ticks.write(build, unticked);
    this.writtenAt = this.clock.now();
    if (this.isGuarded !== undefined || isFinished(build)) await this.note(build);
  }

  private note(build: JobState): Promise<void> {
    const wasAtRest = this.isGuarded === false;
    this.isGuarded = this.isAtWork(build);
    const unproven = this.isGuarded ? unprovenSteps(build) : [];
    // What other sessions have noted stays until the ticks are next looked at.
    const changes = wasAtRest && !this.isGuarded ? {} : { unproven };
    return this.records.change(build.plan?.path, { ...changes, isOver: isFinished(build) });
  }

  private isAtWork(build: JobState): boolean {
    return !build.stop || this.turns.currentRun !== undefined;
  }

  private later(work: () => Promise<void>): void {
    inBackground(this.ui, this.queue(work));
  }

  private queue(work: () => Promise<void>): Promise<void> {
    this.pending++;
    return this.boundary.queue.add(() => work().finally(() => this.pending--));
  }
}
