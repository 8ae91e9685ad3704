import { whenGrown } from "../../domain/briefing/briefing.ts";
import { type JobDefinition, type JobKind, tracksTodos } from "../../domain/jobs/definition.ts";
import type { Jobs } from "../../domain/jobs/evolve.ts";
import {
  describeRewind,
  joinSpans,
  type LooseWork,
  planRewind,
  type RewindPlan,
  type RewindState,
  rewindNews,
  rewindsSchema,
} from "../../domain/jobs/rewind.ts";
import { hasUnrecordedWork, isOpen, type JobState, type Span, spansOf } from "../../domain/jobs/state.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { counted, excerpt, oneLine } from "../../domain/text/plain-text.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground, tell } from "../shared/outcome.ts";
import { latestOf, Stream } from "../shared/stream.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { JobFiles } from "./job-files.ts";
import type { JobStore } from "./job-store.ts";

interface Restoration {
  /** Completes "Rewind …?". Without it, the last rewind is undone. */
  readonly what?: string;
  readonly owner: Pick<JobDefinition, "plan">;
  readonly spans: readonly Span[];
  readonly reopened?: number;
  readonly isConfirmed?: boolean;
}

const stillWorking = refuse("The agent is still working. Stop it with Esc or /cadence stop, and try again.");

/** Takes back what a job or a timed follow-up did to the files. */
export class Rewinds {
  private readonly stored: Stream<RewindState, RewindState>;

  constructor(
    private readonly store: JobStore,
    private readonly files: JobFiles,
    private readonly checkpoints: Checkpoints,
    private readonly todos: Todos,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    session: SessionStore,
    private readonly ui: Ui,
  ) {
    this.stored = new Stream(latestOf<RewindState>("cadence-rewind", rewindsSchema, { count: 0 }), session, ui);
    briefing.add("rewind", (known) => whenGrown(known, this.stored.state.count, this.stored.state.news ?? ""));
    store.moved.on((left) => left && ui.dialogs && inBackground(ui, this.offerAfterMove(left)));
    store.replacing.on((job) => this.keepWorkOf(job));
    store.recorded.on(({ event }) => {
      if (event.kind === "marked" && !event.isForeign && this.stored.state.loose) this.noteLoose(undefined);
    });
  }

  /** The last job that worked on the files, or the last timed follow-up if that came later. */
  async subject(): Promise<JobState | LooseWork | undefined> {
    for (const job of this.store.all.filter(hasUnrecordedWork)) await this.files.catchUp(this.store.handle(job));
    return this.stored.state.loose ?? this.lastWriter() ?? this.store.all[0];
  }

  noteFollowUp(from: string | undefined, to: string | undefined): void {
    if (from && to && from !== to) this.noteLoose({ spans: [{ from, to }] });
  }

  /** To before the step at this place, by default the first. Returns what to tell the user. */
  async rewind(place: number | undefined, isConfirmed: boolean): Promise<string | Refusal> {
    const subject = await this.subject();
    if (!subject) return refuse("No job has run on this branch, so there is nothing to rewind.");
    if ("spans" in subject && place === undefined) {
      const what = subject.title === undefined ? "the last automatic follow-up" : `to before "${subject.title}"`;
      return this.restore({ what, owner: subject, spans: subject.spans, isConfirmed });
    }
    const job = "spans" in subject ? this.store.all[0] : subject;
    const first = place ?? Math.max(0, job?.steps.findIndex(({ closure }) => closure?.by !== "plan") ?? 0);
    if (!job || (place !== undefined && !job.steps[first]))
      return refuse(`There is no step ${first + 1} to rewind to.`);
    return this.rewindJob(job, first, isConfirmed);
  }

  /** Puts the files back as they were before the last rewind, and its steps too. A second undo takes back the first. */
  async undo(isConfirmed: boolean): Promise<string | Refusal> {
    const { last } = this.stored.state;
    if (!last) return refuse("There is no rewind to undo on this branch.");
    const job = last.job && this.store.jobs[last.job];
    const undone = job?.beforeRewind;
    const told = await this.restore({ owner: {}, spans: [last], isConfirmed }, last.paths);
    if (isRefusal(told) || !job || !undone) return told;
    this.store.handle(job).record({ kind: "rewind undone" });
    for (const step of tracksTodos(job) ? undone.steps : []) {
      if (isOpen(step)) this.todos.reopen(step.id, step.title, job.id);
      else if (step.closure) this.todos.closeIfOpen(step.id, step.closure.as, "plan");
    }
    this.noteJob(job.kind);
    return told;
  }

  private lastWriter(): JobState | undefined {
    return this.store.all.find((job) => spansOf(job).length > 0);
  }

  /** So that a task can still be rewound after a review of it, which changes nothing. */
  private keepWorkOf(job: JobState): void {
    if (this.stored.state.loose || job !== this.lastWriter()) return;
    this.noteLoose({ title: job.title, plan: job.plan && { path: job.plan.path }, spans: joinSpans(spansOf(job)) });
  }

  private noteLoose(loose: LooseWork | undefined): void {
    this.stored.record({ ...this.stored.state, loose });
  }

  private async rewindJob(state: JobState, place: number, isConfirmed: boolean): Promise<string | Refusal> {
    const steps = state.steps.slice(place);
    const problem = [...steps, state].map(({ work }) => work.checkpointProblem).find(Boolean);
    if (problem) return refuse(`That cannot be rewound, because a checkpoint is missing. ${problem}`);
    const obstacle = await this.obstacleToRewind(state, place);
    if (obstacle) return obstacle;
    const what = beforeStep(state, place);
    const reopened = steps.filter((step) => !isOpen(step)).length;
    const told = await this.restore({ what, owner: state, spans: spansOf(state, place), reopened, isConfirmed });
    if (isRefusal(told)) return told;
    const job = this.store.handle(state);
    // The job hears first: a step that is open while its todo is closed ends again, and the reverse would not mend.
    job.record({ kind: "rewound", step: steps[0]?.id ?? "" });
    if (tracksTodos(state)) for (const { id, title } of steps) this.todos.reopen(id, title, state.id);
    await this.files.mark(job, "foreign");
    this.noteJob(state.kind);
    return `${told} /cadence go goes on from there.`;
  }

  /** The files that were just put back are this job's, so an undo must change its steps too. */
  private noteJob(job: JobKind): void {
    const { last } = this.stored.state;
    this.stored.record({ ...this.stored.state, loose: undefined, last: last && { ...last, job } });
  }

  /** The steps before this place stay as they are, so the rewind must take none of their work. */
  private async obstacleToRewind(job: JobState, place: number): Promise<Refusal | undefined> {
    if (place > job.cursor && job.steps.slice(place).every(isOpen)) {
      return refuse(`Step ${place + 1} has not begun. /cadence rewind ${job.cursor + 1} takes back the current step.`);
    }
    const spans = spansOf(job, place);
    const pathsIn = async (some: readonly Span[]): Promise<string[]> =>
      (await this.files.changes(job, some).catch(() => [])).map(({ path }) => path);
    for (const [index, { work }] of job.steps.slice(0, place).entries()) {
      const later = await pathsIn(work.spans.filter(({ order }) => spans[0] && order > spans[0].order));
      const rewound = new Set(later.length > 0 ? await pathsIn(spans) : []);
      const shared = later.find((path) => rewound.has(path));
      if (shared === undefined) continue;
      return refuse(
        `Step ${index + 1} changed ${oneLine(shared)} after step ${place + 1} began, and that would be lost. /cadence rewind ${index + 1} takes back both.`,
      );
    }
    return undefined;
  }

  /** The conversation has gone back to an earlier step, and the files have not. */
  private async offerAfterMove(left: Jobs): Promise<void> {
    const job = left.recent?.[0] && left[left.recent[0]];
    // After the other features have let go of the old branch.
    await Promise.resolve();
    const here = job && this.store.jobs[job.kind];
    const place = here?.id === job?.id ? (here?.cursor ?? 0) : 0;
    const spans = job && (here?.id !== job.id || place < job.cursor) ? spansOf(job, place) : [];
    if (!job || (await this.files.changes(job, spans).catch(() => [])).length === 0) return;
    const told = await this.restore({ what: `the files too, ${beforeStep(job, place)}`, owner: job, spans });
    if (!isRefusal(told) && here) await this.files.mark(this.store.handle(here), "foreign");
    tell(this.ui, told);
  }

  private async restore(request: Restoration, only?: readonly string[]): Promise<string | Refusal> {
    if (this.turns.isBusy() || this.store.all.some(({ stop }) => !stop)) return stillWorking;
    try {
      const plan = await this.plan(request, only);
      const refusal = await this.confirm(request, plan);
      if (refusal) return refusal;
      if (this.turns.isBusy()) return stillWorking;
      return await this.putBack(request.what, plan);
    } catch (error) {
      return refuse(`The rewind failed. ${messageOf(error)}`);
    }
  }

  private async plan({ owner, spans: all }: Restoration, only?: readonly string[]): Promise<RewindPlan> {
    const spans = joinSpans(all);
    const { id: now } = await this.checkpoints.take();
    const pathsIn = async (span: Span): Promise<string[]> =>
      (await this.files.changes(owner, [span])).map(({ path }) => path);
    const stretches = spans.map(async ({ from, to }, index) => ({
      from,
      own: only ?? (await pathsIn({ from, to })),
      foreign: await pathsIn({ from: to, to: spans[index + 1]?.from ?? now }),
    }));
    return planRewind(await Promise.all(stretches));
  }

  private async confirm(
    { what, reopened = 0, isConfirmed }: Restoration,
    plan: RewindPlan,
  ): Promise<Refusal | undefined> {
    if (plan.sources.size === 0 && reopened === 0) return refuse("There is nothing to rewind: no file was changed.");
    if (isConfirmed) return undefined;
    const text = describeRewind(plan, reopened);
    if (!this.ui.dialogs) return refuse(`${text}\n\nNothing was changed. To go ahead, add --yes to the command.`);
    const agrees = await this.ui.dialogs.confirm(
      what ? `Rewind ${what}?` : "Undo the last rewind?",
      { format: "text", text },
      { isRisky: true },
    );
    return agrees ? undefined : refuse("Nothing was rewound: the files are as they were.");
  }

  private async putBack(what: string | undefined, { sources }: RewindPlan): Promise<string> {
    const paths = [...sources.keys()];
    // Taken anew, since the user may have edited a file while the question was open.
    const { id: from } = await this.checkpoints.take();
    try {
      for (const source of new Set(sources.values())) {
        await this.checkpoints.restore(
          source,
          paths.filter((path) => sources.get(path) === source),
        );
      }
    } finally {
      const { id: to } = await this.checkpoints.take();
      const news = rewindNews(what ? `rewound ${what}` : "rewound files, and then undone that", paths);
      const { count, loose } = this.stored.state;
      if (from !== to || paths.length === 0)
        this.stored.record({ count: count + 1, news, loose, last: { from, to, paths } });
    }
    const putBack = `${counted(paths.length, "file")} put back`;
    if (!what) return `The rewind is undone: ${putBack}.`;
    return `Rewound ${what}: ${putBack}. Commits stay. /cadence rewind undo takes this back.`;
  }
}

function beforeStep({ steps, kind, title }: JobState, place: number): string {
  const step = steps[place];
  const isWhole = !step || place === 0;
  return isWhole
    ? `to before "${excerpt(title || kind, 60)}"`
    : `to before step ${place + 1} (${excerpt(step.title, 60)})`;
}
