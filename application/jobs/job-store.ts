import { type JobDefinition, type JobKind, jobKinds } from "../../domain/jobs/definition.ts";
import { type JobEvent, jobEventSchema, type StoredJobEvent } from "../../domain/jobs/events.ts";
import { evolveJobs, type Jobs } from "../../domain/jobs/evolve.ts";
import { isFinished, type JobState, newJob } from "../../domain/jobs/state.ts";
import { upgradeBuild, upgradeChain } from "../../domain/jobs/upgrade.ts";
import { titleOf } from "../../domain/plans/names.ts";
import { Signal } from "../../domain/signal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import type { Clock } from "../../ports/clock.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { type PlanMode, planStream } from "../phase/plan-mode.ts";
import { evolving, Stream } from "../shared/stream.ts";
import type { Todos } from "../todos/todos.ts";

/** One job, for as long as someone works on it. */
export interface Job {
  readonly state: JobState;
  /** The user has moved to another branch, or the job was replaced. What is recorded then is not stored. */
  readonly isDetached: boolean;
  record(event: JobEvent): void;
}

/** The jobs of the active branch. */
export class JobStore {
  readonly recorded = new Signal<{ readonly job: JobState; readonly event: JobEvent }>();
  /** After a move to another branch, with the jobs of the one that was left, if they had been read. */
  readonly moved = new Signal<Jobs | undefined>();
  /** A job whose first prompt is in the editor, or has left it unsent. It is not stored. */
  readonly offered = new Signal<JobState>();
  /** A job, just before a new one of its kind takes its place. */
  readonly replacing = new Signal<JobState>();
  private readonly stream: Stream<Jobs, StoredJobEvent>;
  /** `unsaved` is stored only with the next event, so that opening a session changes nothing in it. */
  private opened: { jobs: Jobs; unsaved: StoredJobEvent[] } | undefined;
  private idsGiven = 0;

  constructor(
    private readonly planMode: PlanMode,
    private readonly todos: Todos,
    private readonly session: SessionStore,
    private readonly clock: Clock,
    ui: Ui,
  ) {
    this.stream = new Stream(
      evolving<Jobs, StoredJobEvent>("cadence-job", jobEventSchema, {}, evolveJobs),
      session,
      ui,
    );
    session.onBranchChange(() => {
      const left = this.opened?.jobs;
      this.opened = undefined;
      this.moved.emit(left);
    });
  }

  get jobs(): Jobs {
    return this.open().jobs;
  }

  /** The branch's jobs, the one that was last started or stopped first. */
  get all(): JobState[] {
    const { jobs } = this;
    return (jobs.recent ?? []).flatMap((kind) => jobs[kind] ?? []);
  }

  /** The build of the plan that is being built, finished or not. */
  get activeBuild(): JobState | undefined {
    const { phase, buildId } = this.planMode.state;
    return phase === "building" && this.jobs.build?.id === buildId ? this.jobs.build : undefined;
  }

  get unfinishedBuild(): JobState | undefined {
    const build = this.activeBuild;
    return build && !isFinished(build) ? build : undefined;
  }

  newId(): string {
    return fingerprint(`${this.clock.now()} ${this.idsGiven++} ${this.all.map(({ id }) => id)}`);
  }

  /** The job need not have started yet. */
  handle(of: JobDefinition | JobState): Job {
    const opened = this.open();
    const { kind, id } = of;
    let state = "cursor" in of ? of : newJob(of, this.clock.now());
    const isDetached = (): boolean => this.opened !== opened || opened.jobs[kind]?.id !== id;
    const current = (): JobState => (isDetached() ? state : (opened.jobs[kind] ?? state));
    return {
      get state() {
        state = current();
        return state;
      },
      get isDetached() {
        return isDetached();
      },
      record: (event) => {
        const stored = { ...event, job: kind, at: this.clock.now() };
        const isStored = event.kind === "started" ? this.opened === opened : !isDetached();
        if (!isStored) state = evolveJobs({ [kind]: state }, stored)[kind] ?? state;
        else this.save(stored, current());
      },
    };
  }

  private save(event: StoredJobEvent, before: JobState): void {
    const opened = this.open();
    const replaced = event.kind === "started" && opened.jobs[event.job];
    if (replaced) this.replacing.emit(replaced);
    for (const each of [...opened.unsaved.splice(0), event]) this.stream.record(each);
    opened.jobs = this.stream.state;
    this.recorded.emit({ job: opened.jobs[event.job] ?? before, event });
  }

  private open(): { jobs: Jobs; unsaved: StoredJobEvent[] } {
    if (!this.opened) {
      const stored = this.stream.state;
      const unsaved = stored.recent ? jobKinds.flatMap((kind) => cutOff(stored, kind)) : this.upgrade();
      this.opened = { jobs: unsaved.reduce(evolveJobs, stored), unsaved };
    }
    return this.opened;
  }

  private upgrade(): StoredJobEvent[] {
    const chain = upgradeChain(this.session.read("cadence-chain"));
    const { buildId: id, path } = this.planMode.state;
    if (id === undefined) return chain;
    const title = path ? titleOf(this.planMode.savedCopy(path)?.text ?? "", path.replace(/.*[/\\]/, "")) : "";
    return [...chain, ...upgradeBuild({ id, path, title }, this.session.read(planStream), this.todos.list)];
  }
}

/** A job that the branch shows as running has nobody running it, after a crash or a move. */
function cutOff(jobs: Jobs, kind: JobKind): StoredJobEvent[] {
  const job = jobs[kind];
  const stop = { status: "paused", reason: "it was cut off", cause: "cut off", awaits: "retry" } as const;
  return job && !job.stop ? [{ kind: "stopped", stop, job: kind, at: job.lastEventAt }] : [];
}
