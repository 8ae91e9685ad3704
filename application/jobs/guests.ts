import { type Knowledge, type News, standingInstruction } from "../../domain/briefing/briefing.ts";
import type { ToolCall } from "../../domain/gate/call.ts";
import { tracksTodos } from "../../domain/jobs/definition.ts";
import type { JobEvent, Stop } from "../../domain/jobs/events.ts";
import { continuesStep, mayCallOff, maySwitchBranch, wakingOf } from "../../domain/jobs/guests.ts";
import { awaitedStep } from "../../domain/jobs/prompts.ts";
import { currentStep, isFinished, type JobState, stepOf } from "../../domain/jobs/state.ts";
import { spentOn } from "../../domain/limits/ledger.ts";
import { asksToContinue } from "../../domain/proposals/state.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground } from "../shared/outcome.ts";
import type { EndedRun, Run, Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { JobFiles } from "./job-files.ts";
import type { Job, JobStore } from "./job-store.ts";
import type { JobTurns } from "./job-turns.ts";
import type { Jobs } from "./jobs.ts";
import type { StepBoundary } from "./step-boundary.ts";

/** A run that the user or another extension began while a job is unfinished. */
interface Visit {
  readonly run: Run;
  readonly job: Job;
  readonly stopBefore: Stop | undefined;
  isPartOfJob: boolean;
  closedStep: boolean;
  giveModelBack?: Promise<() => Promise<void>>;
  /** Set once the job has taken the run over. */
  onEnd?: (run: EndedRun) => void;
}

/** What the user's messages, and runs that a job did not send, mean for the jobs. */
export class Guests {
  private visit: Visit | undefined;
  private remindedOf: Stop | undefined;

  constructor(
    private readonly store: JobStore,
    private readonly jobs: Jobs,
    private readonly jobTurns: JobTurns,
    private readonly boundary: StepBoundary,
    private readonly files: JobFiles,
    private readonly planMode: PlanMode,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("awaited step", (known) => this.awaitedNews(known));
    turns.userSpoke.on(() => this.interrupt(this.running()));
    turns.runStarted.on((run) => this.begin(run));
    turns.runEnded.on((run) => this.end(run));
    turns.calledOff.on((how) => this.callOff(how));
    store.recorded.on(({ job, event }) => this.hear(job, event));
  }

  /** Before each tool call. */
  async beforeCall(call: ToolCall): Promise<void> {
    await this.files.settled();
    const job = this.jobTurns.working ?? this.visit?.job;
    if (job?.state.branch === undefined || !maySwitchBranch(call)) return;
    // A change from outside that came before this call must not pass for the agent's.
    await this.files.noteBranch(job);
    if (job.state.branchMovedTo === undefined) job.record({ kind: "on branch" });
  }

  /** The user is closing a step by hand. What they changed while the job was stopped stays their own. */
  catchUpIfIdle(job: Job): void {
    const isVisited = this.visit?.job.state.id === job.state.id && this.visit.run === this.turns.currentRun;
    if (job.state.stop && !isVisited) void this.files.catchUp(job);
  }

  /** The user has closed a step by hand, while the agent is idle. */
  concludeIfDue(job: Job): void {
    if (this.turns.isBusy() || this.jobs.isBusy(job.state.kind) || !this.isActive(job.state)) return;
    const work = async (turn: Turn): Promise<void> => {
      await this.boundary.queue.drained();
      if (job.state.stop && !currentStep(job.state)) await this.jobs.wake(job, turn, "answer", false);
    };
    inBackground(this.ui, this.jobs.withTurn(job.state.kind, work));
  }

  private awaitedNews(known: Knowledge): News | undefined {
    const job = this.visit?.job.state;
    const isAnswer = this.visit?.run === this.turns.currentRun && this.visit?.run.by === "typed";
    if (!job || !isAnswer || job.stop?.awaits !== "answer" || !tracksTodos(job)) return undefined;
    const step = stepOf(job, job.stop.step) ?? currentStep(job);
    return step && standingInstruction(known, awaitedStep(step), "");
  }

  private running(): Job[] {
    return this.store.all.filter(({ stop }) => !stop).map((state) => this.store.handle(state));
  }

  private isActive(job: JobState): boolean {
    return (
      !isFinished(job) && (job.kind === "build" ? job.id === this.store.activeBuild?.id : !this.planMode.isPlanning)
    );
  }

  /** The checkpoint comes first, so that only what the agent changes afterwards counts as going on. */
  private interrupt(jobs: readonly Job[]): void {
    for (const job of jobs) void this.files.mark(job, "own", () => job.record({ kind: "user spoke" }));
  }

  private begin(run: Run): void {
    const isGuest = (run.by === "typed" || run.by === "other") && !run.watcher;
    const continued = run.by === "other" ? undefined : this.continuedBy(isGuest ? run : undefined);
    const host = isGuest ? (continued ?? this.hostOf()) : undefined;
    this.visit = undefined;
    if (!host) return;
    const visit = { run, job: this.store.handle(host), stopBefore: host.stop, isPartOfJob: false, closedStep: false };
    this.visit = visit;
    if (host.stop) void this.files.catchUp(visit.job);
    if (continued) this.continueStep(visit);
    const isToldToGoOn = host.stop?.awaits !== undefined && run.by === "typed" && asksToContinue(run.prompt);
    if (continued || isToldToGoOn || !host.stop || host.isManual) this.adopt(visit);
  }

  /** The task or chain whose step the user's message continues. For any other, the conversation has moved on. */
  private continuedBy(typed: Run | undefined): JobState | undefined {
    const waiting = this.store.all.filter((job) => job.stop?.awaits && !tracksTodos(job));
    const continued = waiting.find((job) => typed && !this.planMode.isPlanning && continuesStep(job, typed.prompt));
    for (const job of waiting) if (job !== continued) this.store.handle(job).record({ kind: "awaiting" });
    return continued;
  }

  private hostOf(): JobState | undefined {
    const { all } = this.store;
    const hasTodos = (job: JobState): boolean =>
      tracksTodos(job) &&
      job.isPrepared &&
      this.isActive(job) &&
      (job.kind === "build" || job.stop?.awaits === "answer");
    return all.find(({ stop }) => !stop) ?? all.find(hasTodos);
  }

  /** "Never push" does not hold against the user's own answer, which may well be to push. */
  private continueStep(visit: Visit): void {
    const { run, job, stopBefore } = visit;
    const { terms, model } = currentStep(job.state) ?? {};
    const isRetry = stopBefore?.awaits !== "answer" && asksToContinue(run.prompt);
    run.terms = { ...run.terms, readOnly: terms?.readOnly, neverPushes: isRetry ? terms?.neverPushes : undefined };
    visit.giveModelBack = this.jobTurns.borrowModel("task", model).catch(() => async () => undefined);
    if (mayCallOff(run.prompt)) this.interrupt([job]);
  }

  private adopt(visit: Visit): void {
    if (visit.isPartOfJob) return;
    const { run, job } = visit;
    visit.isPartOfJob = true;
    this.jobTurns.adopt(job, run);
    if (run.requests > 0) run.watcher?.spent(spentOn(run.usage, run.requests));
  }

  private hear(job: JobState, event: JobEvent): void {
    const { visit } = this;
    if (visit?.job.state.id !== job.id) return;
    if (event.kind === "claimed" && event.by === "model") this.adopt(visit);
    if (event.kind === "stopped") this.adopt(visit);
    if (event.kind !== "step ended") return;
    visit.closedStep = true;
    const isAwaited = job.stop === visit.stopBefore && job.stop?.awaits === "answer" && tracksTodos(job);
    if (!isAwaited || !visit.isPartOfJob || visit.onEnd || visit.run.result || !currentStep(job)) return;
    const ended = new Promise<EndedRun>((resolve) => {
      visit.onEnd = resolve;
    });
    inBackground(this.ui, this.jobs.takeOver(visit.job, visit.run, ended));
  }

  private end(run: EndedRun): void {
    const { visit } = this;
    if (visit?.run !== run) {
      // What another job changed while these waited for their turn is not theirs.
      for (const job of this.running()) if (!this.jobTurns.isOwn(job, run)) void this.files.mark(job, "foreign");
      return;
    }
    const { job, stopBefore, onEnd } = visit;
    onEnd?.(run);
    if (onEnd) return;
    const work = stopBefore
      ? this.jobs.withTurn(job.state.kind, (turn) => this.afterVisit(visit, run, turn))
      : this.jobTurns.end(job, run.result, undefined, true);
    inBackground(this.ui, work);
  }

  private async afterVisit(visit: Visit, run: EndedRun, turn: Turn): Promise<void> {
    const { job, stopBefore } = visit;
    turn.passOn(run);
    await (await visit.giveModelBack)?.();
    await this.boundary.queue.drained();
    if (!visit.isPartOfJob && stopBefore?.awaits === "answer") {
      await this.files.mark(job, "own");
      if (job.state.changedFilesInTurn || !currentStep(job.state)) this.adopt(visit);
    }
    if (!visit.isPartOfJob && !visit.closedStep) return this.remind(job.state, run);
    job.record({ kind: "spent", milliseconds: run.result.milliseconds, isGuest: true });
    await this.jobTurns.end(job, run.result, stopBefore, true);
    const { lastTurn, stop } = job.state;
    if (lastTurn?.outcome === "stopped") return void (await this.jobs.conclude(job));
    const waking = stop && lastTurn?.outcome === "completed" && wakingOf(job.state, visit.closedStep);
    if (!waking || !this.isActive(job.state)) return this.remind(job.state, run);
    const by = run.by === "typed" ? "answer" : "extension";
    await this.jobs.wake(job, turn, by, waking.mayPrompt && !turn.isWithdrawn());
  }

  /** The user has answered, and expects the work to go on, but the agent has closed no step. */
  private remind(job: JobState, { by, result }: EndedRun): void {
    const isAnswered = by === "typed" && result.kind === "completed" && !endsWithQuestion(result.reply);
    if (!isAnswered || job.stop?.awaits !== "answer" || !tracksTodos(job) || job.stop === this.remindedOf) return;
    this.remindedOf = job.stop;
    this.ui.notify("The agent has not finished the step, so the work still waits. /cadence go goes on.", "info");
  }

  /** After Esc a job no longer goes on by itself. After /cadence stop, no message continues its step either. */
  private callOff(how: "stopped" | "interrupted" | "aborted" | "closed"): void {
    if (how === "closed") return;
    for (const job of this.store.all) {
      const awaits = job.stop?.awaits;
      if (!awaits || (how !== "stopped" && awaits !== "answer")) continue;
      this.store.handle(job).record({ kind: "awaiting", awaits: how === "stopped" ? undefined : "continue" });
      if (awaits === "answer")
        this.ui.notify(`"${job.title}" no longer goes on by itself. /cadence go does that.`, "info");
    }
  }
}
