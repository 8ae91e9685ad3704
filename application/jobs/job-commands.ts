import type { FileDiff } from "../../domain/checkpoints/changes.ts";
import { type JobKind, tracksTodos } from "../../domain/jobs/definition.ts";
import { doubtsOf, endingOf } from "../../domain/jobs/doubts.ts";
import { describeChange, headlineOf, receiptOf } from "../../domain/jobs/receipt.ts";
import { type JobResult, type JobUpdate, resultOf } from "../../domain/jobs/result.ts";
import { joinSpans, sumChanges } from "../../domain/jobs/rewind.ts";
import { currentStep, isFinished, type JobState, type Span, spansOf, stepOf } from "../../domain/jobs/state.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { paragraphs } from "../../domain/text/joined.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import type { Todos } from "../todos/todos.ts";
import type { JobFiles } from "./job-files.ts";
import type { JobStore } from "./job-store.ts";
import type { Jobs } from "./jobs.ts";
import type { Rewinds } from "./rewinds.ts";

/** A job that stops sooner than this still has the user's attention. */
const alertAfterMs = 30_000;

/** What the user does with a job, whatever its kind: go on, skip, accept, and look at its changes. */
export class JobCommands {
  /** A feature may read its job anew before it goes on, as a build reads its plan. */
  readonly resumers: { [Kind in JobKind]?: () => Promise<JobResult | undefined> } = {};

  constructor(
    private readonly store: JobStore,
    private readonly jobs: Jobs,
    private readonly rewinds: Rewinds,
    private readonly files: JobFiles,
    private readonly checkpoints: Checkpoints,
    private readonly todos: Todos,
    private readonly config: TaskConfig,
    private readonly ui: Ui,
  ) {
    store.recorded.on(({ job, event }) => {
      const unattendedMs = job.ledger.spent.milliseconds + job.waitedMilliseconds;
      if (event.kind !== "stopped" || job.stop?.cause === "abort" || unattendedMs < alertAfterMs) return;
      ui.terminal?.alert?.(headlineOf(job, config.latest.markers));
    });
    jobs.updates.on((update) => {
      if (update.type === "result" && update.result.status === "needs-review") {
        inBackground(ui, this.review(update.result.kind));
      }
    });
  }

  /** Hears when a job starts or goes on, when a step ends, and each result. */
  subscribe(listener: (update: JobUpdate) => void): Cancel {
    return this.jobs.updates.on(listener);
  }

  /** How the job of this kind stands, or by default the latest. */
  result(kind?: JobKind): JobResult | undefined {
    const job = kind ? this.store.jobs[kind] : this.store.all[0];
    return job && resultOf(job);
  }

  /**
   * The job that was stopped last, and is not finished. A build counts only while its plan is being built, and a task
   * that the conversation has moved past only if there is nothing else.
   */
  get stopped(): JobState | undefined {
    const { all, unfinishedBuild } = this.store;
    const stopped = all.filter(
      (job) => job.stop && !isFinished(job) && (job.kind !== "build" || job === unfinishedBuild),
    );
    return stopped.find(({ kind, stop }) => kind !== "task" || stop?.awaits) ?? stopped[0];
  }

  /** Undefined if the user dismisses a question on the way. */
  async go(): Promise<JobResult | Refusal | undefined> {
    const job = this.idleJob("go on with");
    return isRefusal(job) ? job : this.resume(job);
  }

  /** Passes over the step that the job has stopped at, and goes on. */
  async skip(): Promise<JobResult | Refusal | undefined> {
    const job = this.idleJob("skip a step of");
    if (isRefusal(job)) return job;
    const step = stepOf(job, job.stop?.step ?? job.failing) ?? currentStep(job);
    if (!step) return refuse("No step is open, so there is none to skip. /cadence go goes on.");
    const handle = this.store.handle(job);
    handle.record({ kind: "claimed", step: step.id, as: "cancelled", by: "user" });
    if (tracksTodos(job)) this.todos.closeIfOpen(step.id, "cancelled", "user");
    this.ui.notify(`Skipped: ${excerpt(step.title, 100)}`, "info");
    return this.resume(handle.state);
  }

  /** Takes a result that needs review as it is. A chain then goes on. */
  async accept(): Promise<JobResult | Refusal | undefined> {
    const state = this.store.all.find(({ stop }) => stop?.status === "needs-review");
    if (!state) return refuse("No result is waiting for your review.");
    const job = this.store.handle(state);
    job.record({ kind: "accepted", doubts: doubtsOf(state) });
    if (currentStep(state)) return this.resume(job.state);
    job.record({ kind: "stopped", stop: endingOf(job.state) });
    return this.jobs.conclude(job);
  }

  /** The changes of the last job or timed follow-up, or of the job's step at this place. */
  async changes(place?: number): Promise<{ readonly title: string; readonly files: FileDiff[] } | Refusal> {
    const subject = await this.rewinds.subject();
    if (!subject) return refuse("No job has run on this branch, so there are no changes to show.");
    if ("spans" in subject && place === undefined) {
      return this.diffOf(subject.title ?? "The last automatic follow-up", subject, subject.spans);
    }
    const job = "spans" in subject ? this.store.all[0] : subject;
    if (job && place === undefined) return this.diffOf(job.title, job, spansOf(job));
    const step = job?.steps[place ?? 0];
    if (!job || !step) return refuse(`There is no step ${(place ?? 0) + 1}.`);
    return this.diffOf(step.title, job, [...step.work.spans, ...(place === job.cursor ? job.work.spans : [])]);
  }

  /** Puts the files back to before the step at this place, by default the first. Unless confirmed, it asks. */
  rewind(place?: number, isConfirmed = false): Promise<string | Refusal> {
    return this.rewinds.rewind(place, isConfirmed);
  }

  undoRewind(isConfirmed = false): Promise<string | Refusal> {
    return this.rewinds.undo(isConfirmed);
  }

  async showChanges(place?: number): Promise<Outcome> {
    const changes = await this.changes(place);
    if (isRefusal(changes)) return tell(this.ui, changes);
    const { title, files } = changes;
    if (files.length === 0) return tell(this.ui, `${excerpt(title, 100)}: no file was changed.`);
    const { terminal } = this.ui;
    if (!terminal?.showChanges)
      return tell(this.ui, paragraphs(...files.map((file) => `${describeChange(file)}\n${file.patch}`)));
    await terminal.showChanges(title, files, this.config.latest.markers);
    return "done";
  }

  private async diffOf(
    title: string,
    owner: Pick<JobState, "plan">,
    all: readonly Span[],
  ): Promise<{ title: string; files: FileDiff[] } | Refusal> {
    try {
      const spans = joinSpans(all);
      const own = new Set((await this.files.changes(owner, spans)).map(({ path }) => path));
      const diffs = await Promise.all(spans.map(({ from, to }) => this.checkpoints.diff(from, to)));
      return { title, files: sumChanges(diffs.flat()).filter(({ path }) => own.has(path)) };
    } catch (error) {
      return refuse(`The changes cannot be shown. ${messageOf(error)}`);
    }
  }

  private idleJob(purpose: string): JobState | Refusal {
    const job = this.stopped;
    if (job && !this.jobs.isBusy(job.kind)) return job;
    const isRunning = job !== undefined || this.store.all.some(({ stop }) => !stop);
    return refuse(
      isRunning
        ? "The job is running. Esc or /cadence stop pauses it."
        : `There is no paused job to ${purpose} in this session. /planit:resume opens an earlier build.`,
    );
  }

  private resume(job: JobState): Promise<JobResult | undefined> {
    return this.resumers[job.kind]?.() ?? this.jobs.withTurn(job.kind, (turn) => this.jobs.resume(turn, job));
  }

  private async review(kind: JobKind): Promise<void> {
    const { terminal } = this.ui;
    const { markers } = this.config.latest;
    for (
      let job = this.store.jobs[kind];
      terminal && job?.stop?.status === "needs-review";
      job = this.store.jobs[kind]
    ) {
      const choice = await terminal.reviewResult?.(receiptOf(job, markers, "view"), markers);
      if (choice === "accept" && this.store.jobs[kind]?.stop === job.stop) await this.accept();
      if (choice !== "diff") return;
      await this.showChanges();
    }
  }
}
