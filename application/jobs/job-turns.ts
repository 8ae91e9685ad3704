import { splitFollowUps } from "../../domain/follow-ups/candidates.ts";
import type { JobEvent, Purpose, Stop } from "../../domain/jobs/events.ts";
import { evolve } from "../../domain/jobs/evolve.ts";
import { atBound, stopWithinTurn } from "../../domain/jobs/next.ts";
import { promptFor } from "../../domain/jobs/prompts.ts";
import { currentStep, type JobState } from "../../domain/jobs/state.ts";
import { agentHasAsked } from "../../domain/limits/ledger.ts";
import type { Limits } from "../../domain/limits/limits.ts";
import { Repeats } from "../../domain/limits/repeats.ts";
import { isRefusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { answersOf, type EndedCall, isSettled, type SettledRun, type TurnOwner } from "../../domain/turns/run.ts";
import { resetTimeOf } from "../../domain/turns/usage-limit.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Clock } from "../../ports/clock.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Run, RunOptions, Turn, Watcher } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { JobFiles } from "./job-files.ts";
import type { Job } from "./job-store.ts";
import type { StepBoundary } from "./step-boundary.ts";

const outdated = refuse("Something has happened since the prompt was chosen.");
const maxAnswerCharacters = 4000;

/** Sends a job's prompts, holds their runs to the bounds, and records how they end. */
export class JobTurns {
  /** The text of a reply is kept by the session, not by the job. */
  readonly replied = new Signal<{ readonly job: JobState; readonly summary: string; readonly reply: string }>();
  private readonly owners = new WeakMap<Watcher, Job>();
  /** The last run that had ended when a turn was claimed. The user knew how it ended. */
  private readonly knownRuns = new WeakMap<Turn, Run | undefined>();

  constructor(
    private readonly boundary: StepBoundary,
    private readonly files: JobFiles,
    private readonly models: ModelSwitch,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
  ) {}

  /** The job that the run under way works for. */
  get working(): Job | undefined {
    const watcher = this.turns.currentRun?.watcher;
    return watcher && this.owners.get(watcher);
  }

  isOwn(job: Job, { watcher }: Run): boolean {
    return watcher !== undefined && this.owners.get(watcher)?.state.id === job.state.id;
  }

  claim<Result>(owner: TurnOwner, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    return this.turns.claim(owner, (turn) => {
      this.knownRuns.set(turn, this.turns.currentRun ? undefined : this.turns.latestRun);
      return work(turn);
    });
  }

  /** Why the job must not speak after someone else's run that it has waited for. */
  holdUp(job: Job, turn: Turn): string | undefined {
    const run = this.turns.latestRun;
    if (!run?.result || run === this.knownRuns.get(turn) || this.isOwn(job, run)) return undefined;
    if (run.stoppedFor !== undefined) return `the work before it was stopped (${run.stoppedFor})`;
    return run.result.kind === "completed" && endsWithQuestion(proseOf(run.result)) ? agentHasAsked : undefined;
  }

  /** Does nothing if the job or the conversation moves on before the turn comes, so that the caller decides again. */
  async send(job: Job, turn: Turn, purpose: Purpose, limits: Limits): Promise<void> {
    const { state } = job;
    const { latestRun } = this.turns;
    const { text, caption } = promptFor(state, purpose);
    const prepare = async (): Promise<string | typeof outdated> =>
      job.state === state && this.turns.latestRun === latestRun ? text : outdated;
    const options = this.optionsFor(job, limits, () => job.record({ kind: "sent", purpose }));
    const result = await turn.send(prepare, { ...options, caption });
    if (isSettled(result)) await this.end(job, result, undefined);
  }

  optionsFor(job: Job, limits: Limits, started: () => void): RunOptions {
    const repeats = new Repeats();
    const reasonToStop = (calls: readonly EndedCall[]): string | undefined => {
      const upToDate = evolve(job.state, { kind: "spent" }, this.clock.now());
      const circling = repeats.count(calls, limits);
      const stop = stopWithinTurn(upToDate, limits) ?? (circling ? atBound(circling) : undefined);
      if (stop && !job.state.stop) job.record({ kind: "stopped", stop });
      return stop?.reason;
    };
    const watcher = { ...this.watcherFor(job), started, reasonToStop };
    this.owners.set(watcher, job);
    const step = currentStep(job.state);
    return { watcher, terms: step?.terms, setUp: step?.model && (() => this.borrowModel("task", step.model)) };
  }

  /** From now on a run that someone else began counts as the job's, though the bounds do not cut it short. */
  adopt(job: Job, run: Run): void {
    const watcher = this.watcherFor(job, true);
    this.owners.set(watcher, job);
    run.watcher = watcher;
  }

  /** From now on the run is the job's own, and is held to the bounds. */
  takeOver(job: Job, run: Run, limits: Limits): void {
    job.record({ kind: "spent", milliseconds: this.clock.now() - run.startedAt, isGuest: true });
    run.watcher = this.optionsFor(job, limits, () => undefined).watcher;
  }

  async borrowModel(holder: string, wish: JobState["model"]): Promise<() => Promise<void>> {
    const resolved = wish && this.models.resolve(wish);
    if (isRefusal(resolved)) throw new Error(resolved.reason);
    return this.models.borrow(holder, resolved);
  }

  /** `stopBefore` is how the job stood when the run began. */
  end(job: Job, result: SettledRun, stopBefore: Stop | undefined, isGuest?: true): Promise<void> {
    const { latestRun } = this.turns;
    const calls = latestRun?.result === result ? latestRun.lastCalls : [];
    return this.boundary.queue.add(async () => {
      await this.files.mark(job, "own");
      const { summary, reply } = verdictOf(result);
      this.replied.emit({ job: job.state, summary, reply });
      job.record({ ...this.endingOf(job.state, result, stopBefore, calls), summary, isGuest });
    });
  }

  private endingOf(
    { stop, purpose }: JobState,
    result: SettledRun,
    stopBefore: Stop | undefined,
    lastCalls: readonly EndedCall[],
  ): Omit<JobEvent<"turn ended">, "summary"> {
    const kind = "turn ended";
    if (stop !== stopBefore) return { kind, outcome: "stopped" };
    if (result.kind === "aborted") return { kind, outcome: "aborted" };
    if ("reason" in result) return { kind, outcome: "failed", resetsAt: resetTimeOf(result.reason, this.clock.now()) };
    const prose = proseOf(result);
    return {
      kind,
      outcome: "completed",
      asked: endsWithQuestion(prose) || undefined,
      wasDenied: lastCalls.some(({ wasDenied, tool }) => wasDenied && tool !== todoTool.name) || undefined,
      answer:
        purpose === "answer review" || purpose === "restore tests" ? prose.slice(-maxAnswerCharacters) : undefined,
    };
  }

  private watcherFor(job: Job, isGuest?: true): Watcher {
    return { spent: ({ requests, tokens, cost }) => job.record({ kind: "spent", requests, tokens, cost, isGuest }) };
  }
}

function proseOf(result: Parameters<typeof answersOf>[0]): string {
  return splitFollowUps(answersOf(result).at(-1) ?? "").prose;
}
