import { standingInstruction } from "../../domain/briefing/briefing.ts";
import { checksOf, type JobDefinition, type JobKind, tracksTodos } from "../../domain/jobs/definition.ts";
import type { JobEvent } from "../../domain/jobs/events.ts";
import { wayOut } from "../../domain/jobs/prompts.ts";
import { receiptOf } from "../../domain/jobs/receipt.ts";
import { type JobResult, type JobUpdate, refusedResult, resultOf, stepResultOf } from "../../domain/jobs/result.ts";
import { type JobState, placeOf } from "../../domain/jobs/state.ts";
import { isSuccess } from "../../domain/jobs/status.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import { lines } from "../../domain/text/joined.ts";
import { isSettled, type TurnOwner } from "../../domain/turns/run.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { CheckRunner } from "../checks/check-runner.ts";
import type { Bounds } from "../shared/bounds.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground, reportFailure } from "../shared/outcome.ts";
import type { EndedRun, Run, Turn } from "../shared/turn.ts";
import type { JobFiles } from "./job-files.ts";
import type { JobRunner } from "./job-runner.ts";
import type { Job, JobStore } from "./job-store.ts";
import type { JobTurns } from "./job-turns.ts";
import type { StepBoundary } from "./step-boundary.ts";

export interface StartOptions {
  /** Puts the first prompt in the editor. The job starts when the user sends it, if they do. */
  readonly offer?: (prompt: string, onDeclined: () => void) => Cancel;
}

const owners: Record<JobKind, TurnOwner> = { task: "user", chain: "chain", items: "proposal", build: "build" };

/** Starts and resumes jobs, and gives their results: to the user as a receipt, and to callers and subscribers as data. */
export class Jobs {
  readonly updates = new Signal<JobUpdate>();
  private readonly claims: JobKind[] = [];

  constructor(
    private readonly store: JobStore,
    private readonly runner: JobRunner,
    private readonly jobTurns: JobTurns,
    private readonly boundary: StepBoundary,
    private readonly files: JobFiles,
    private readonly bounds: Bounds,
    private readonly checks: CheckRunner,
    private readonly config: TaskConfig,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("job", (known) => (jobTurns.working ? standingInstruction(known, wayOut, "") : undefined));
    store.recorded.on(({ job, event }) => this.announce(job, event));
  }

  /** Whether a job of this kind is running, or waiting for its turn. */
  isBusy(kind: JobKind): boolean {
    return this.claims.includes(kind) || (this.store.jobs[kind] !== undefined && !this.store.jobs[kind].stop);
  }

  async withTurn<Result>(kind: JobKind, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    this.claims.push(kind);
    try {
      return await this.jobTurns.claim(owners[kind], work);
    } finally {
      this.claims.splice(this.claims.indexOf(kind), 1);
    }
  }

  /** Undefined if the user did not send what was put in the editor. */
  async start(turn: Turn, definition: JobDefinition, { offer }: StartOptions = {}): Promise<JobResult | undefined> {
    await this.warn(definition);
    const job = this.store.handle(definition);
    if (!offer) job.record({ kind: "started", definition });
    else if (!(await this.startInEditor(job, definition, turn, offer))) return undefined;
    return this.run(job, turn);
  }

  /** The user's word to go on, with the job as they have now approved it. */
  async resume(turn: Turn, state: JobState, revised?: JobDefinition): Promise<JobResult> {
    const job = this.store.handle(state);
    await this.warn(revised ?? state);
    await this.boundary.queue.drained();
    if (state.isPrepared) await this.files.catchUp(job);
    if (revised) job.record({ kind: "revised", definition: revised });
    job.record({ kind: "resumed", by: "command", mayPrompt: !job.state.isManual });
    if (tracksTodos(state)) for (const step of job.state.steps) this.boundary.followTodo(job, step);
    return this.run(job, turn);
  }

  /** A run that the job did not send has given it something to do. */
  wake(job: Job, turn: Turn, by: "answer" | "extension", mayPrompt: boolean): Promise<JobResult> {
    job.record({ kind: "resumed", by, mayPrompt });
    return this.run(job, turn);
  }

  /** A run that the job did not send has closed the step that it waited at, and goes on with the next. */
  takeOver(job: Job, run: Run, ended: Promise<EndedRun>): Promise<JobResult> {
    const resumed = this.boundary.queue.add(async () => {
      const limits = await this.bounds.read();
      this.jobTurns.takeOver(job, run, limits);
      job.record({ kind: "resumed", by: run.by === "typed" ? "answer" : "extension", mayPrompt: true });
    });
    return this.withTurn(job.state.kind, async (turn) => {
      await resumed;
      await this.jobTurns.end(job, (await ended).result, undefined);
      return this.run(job, turn);
    });
  }

  /** For a job that does not start. A guard or plan mode blocks it, and anything else is a failure. */
  refuse(kind: JobKind, title: string, { reason }: Refusal, status: "blocked" | "failed" = "failed"): JobResult {
    this.ui.notify(reason, "warning");
    return this.publish(refusedResult(kind, title, status, reason));
  }

  calledOff(kind: JobKind, title: string): JobResult {
    return this.refuse(
      kind,
      title,
      refuse(`${this.config.latest.markers.aborted} ${title} cancelled before it was sent`),
    );
  }

  /** Tells the user how a stopped job stands. */
  async conclude(job: Job): Promise<JobResult> {
    await this.files.tally(job);
    const addition = await this.runner.hooks[job.state.kind]?.conclude?.(job);
    const { state } = job;
    const result = resultOf(state);
    if (state.stop?.cause !== "manual") {
      const receipt = lines(receiptOf(state, this.config.latest.markers, "screen"), addition);
      this.ui.notify(receipt, isSuccess(result.status) ? "info" : "warning");
    }
    return this.publish(result);
  }

  private async run(job: Job, turn: Turn): Promise<JobResult> {
    await this.runner.run(job, turn);
    return this.conclude(job);
  }

  private async startInEditor(
    job: Job,
    definition: JobDefinition,
    turn: Turn,
    offer: NonNullable<StartOptions["offer"]>,
  ): Promise<boolean> {
    const options = this.jobTurns.optionsFor(job, await this.bounds.read(), () => {
      job.record({ kind: "started", definition });
      job.record({ kind: "sent", purpose: "start" });
      inBackground(this.ui, this.runner.prepare(job));
    });
    this.store.offered.emit(job.state);
    const result = await turn.handToUser(async () => definition.steps[0]?.prompt ?? "", offer, options);
    if (!isSettled(result) || job.isDetached) {
      this.store.offered.emit({ ...job.state, stop: { status: "paused", reason: "it was not sent", cause: "abort" } });
      return false;
    }
    await this.jobTurns.end(job, result, undefined);
    return true;
  }

  private async warn(definition: JobDefinition): Promise<void> {
    const { steps, model, isManual } = definition;
    const caveat = checksOf(definition).length > 0 && this.checks.caveat();
    if (caveat) this.ui.notify(caveat, "warning");
    const models = [...steps, ...(steps.length === 0 ? [{ model }] : [])].map((step) => (step.model ?? model)?.model);
    if (!isManual) await this.bounds.warnIfUnpriced(models);
  }

  private announce(job: JobState, event: JobEvent): void {
    const { kind, title, steps } = job;
    if (event.kind === "started" || event.kind === "resumed") {
      this.emit({ type: "started", kind, title, steps: steps.map((step) => stepResultOf(job, step)) });
    }
    // A rewind changes how a job stands without running it.
    if (event.kind === "rewound" || event.kind === "rewind undone") this.publish(resultOf(job));
    const index = event.kind === "step ended" ? placeOf(job, event.step) : -1;
    const step = steps[index];
    if (step) this.emit({ type: "step", kind, index, step: stepResultOf(job, step) });
  }

  private publish(result: JobResult): JobResult {
    this.emit({ type: "result", result });
    return result;
  }

  /** A subscriber's fault must not stop the job. */
  private emit(update: JobUpdate): void {
    try {
      this.updates.emit(update);
    } catch (error) {
      reportFailure(this.ui, error);
    }
  }
}
