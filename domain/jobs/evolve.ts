import { addSpent, charge, countTurn, emptyLedger, type Spent } from "../limits/ledger.ts";
import type { JobKind } from "./definition.ts";
import type { JobEvent, JobEventKind, StoredJobEvent, TurnEnding } from "./events.ts";
import {
  addStep,
  checked,
  claim,
  committed,
  endStep,
  reopenFrom,
  retryCheck,
  revise,
  unproven,
} from "./evolve-steps.ts";
import { changeStep, currentStep, type JobState, newJob, type Span } from "./state.ts";

/** The branch's jobs. `recent` has their kinds, first the one that was last started, resumed or stopped. */
export type Jobs = { readonly [Kind in JobKind]?: JobState } & { readonly recent?: readonly JobKind[] };

export function evolveJobs(jobs: Jobs, event: StoredJobEvent): Jobs {
  const { job: kind, at } = event;
  const job = jobs[kind];
  const inFront = (): JobKind[] => [...new Set([kind, ...(jobs.recent ?? [])])];
  if (event.kind === "started") return { ...jobs, [kind]: newJob(event.definition, at), recent: inFront() };
  if (!job) return jobs;
  if (event.kind === "dropped") return { ...jobs, [kind]: undefined };
  const recent = event.kind === "stopped" || event.kind === "resumed" ? inFront() : jobs.recent;
  return { ...jobs, [kind]: evolve(job, event, at), recent };
}

type Change = Exclude<JobEventKind, "started" | "dropped">;

/** The clock runs for a job while it is not stopped, and not waiting for a usage limit. */
export function evolve(job: JobState, event: JobEvent<Change>, at: number): JobState {
  const elapsed = Math.max(0, at - job.lastEventAt);
  const isWait = event.kind === "waited";
  const timed = job.stop || isWait ? job : pay(job, { milliseconds: elapsed });
  const waitedMilliseconds = job.waitedMilliseconds + (isWait ? elapsed : 0);
  return apply({ ...timed, lastEventAt: at, waitedMilliseconds }, event.kind, event);
}

function apply<Kind extends Change>(job: JobState, kind: Kind, event: JobEvent<Kind>): JobState {
  return rules[kind](job, event);
}

const noProgress = { closedInTurn: undefined, changedFilesInTurn: undefined };

const rules: { readonly [Kind in Change]: (job: JobState, event: JobEvent<Kind>) => JobState } = {
  revised: (job, { definition }) => revise(job, definition),
  resumed: resume,
  prepared: (job, { baseline }) => ({ ...job, isPrepared: true, baseline }),
  marked: mark,
  "not marked": (job, { problem }) => ({ ...job, mark: undefined, work: { ...job.work, checkpointProblem: problem } }),
  "caught up": (job) => ({ ...job, purpose: undefined }),
  "on branch": (job, { name }) => {
    const wasMoved = !job.isManual && name !== undefined && job.branch !== undefined && name !== job.branch;
    return { ...job, branch: wasMoved ? job.branch : name, branchMovedTo: wasMoved ? name : undefined };
  },
  "step added": (job, { step }) => addStep(job, step),
  sent: send,
  spent: (job, spent) => ({ ...pay(job, spent), ...(spent.isGuest && { ledger: job.ledger }) }),
  "user spoke": (job) => ({ ...job, ...noProgress, isInterrupted: true, ledger: emptyLedger }),
  proposed: (job, { step, proposal }) => changeStep(job, step, () => ({ proposal })),
  "turn ended": endTurn,
  claimed: (job, { step, as, by, reason }) => claim(job, step, { as, by, reason }),
  checked,
  inspected: (job, { findings, hasChanges, lateFiles }) => ({
    ...job,
    inspection: { findings, hasChanges },
    weakenings: [...(job.weakenings ?? []), ...findings],
    work: { ...job.work, files: lateFiles },
  }),
  tallied: (job, { files }) => ({ ...job, work: { ...job.work, files } }),
  "step ended": endStep,
  committed,
  reviewed: (job, { findings, problem }) => ({
    ...job,
    review: { findings, problem, isCurrent: true, earlier: job.review?.findings },
  }),
  waited: (job) => ({ ...job, lastTurn: undefined }),
  "round began": (job) => ({ ...reopenFrom(job, 0, "keep work"), round: job.round + 1 }),
  stopped: (job, { stop }) => ({ ...job, stop, ...(stop.cause === "branch" && { branch: job.branchMovedTo }) }),
  awaiting: (job, { awaits }) => ({ ...job, stop: job.stop && { ...job.stop, awaits } }),
  accepted: (job, { doubts }) => ({ ...job, accepted: [...job.accepted, ...doubts] }),
  rewound: (job, { step }) => {
    const place = job.steps.findIndex(({ id }) => id === step);
    return {
      ...reopenFrom(job, Math.max(0, place), "forget work"),
      stop: { status: "paused", reason: `it was rewound to before step ${place + 1}` },
      beforeRewind: { ...job, beforeRewind: undefined },
    };
  },
  "rewind undone": ({ beforeRewind, ...job }) => (beforeRewind ? { ...beforeRewind, beforeRewind: job } : job),
  reported: (job, { path }) => ({ ...job, reportPath: path }),
};

function pay(job: JobState, spent: Partial<Spent>): JobState {
  return {
    ...job,
    spent: addSpent(job.spent, spent),
    ledger: charge(job.ledger, spent),
    work: { ...job.work, spent: addSpent(job.work.spent, spent) },
  };
}

/** The user's word starts the bounds afresh, and a command also settles whatever the last turn left open. */
function resume(job: JobState, { by, mayPrompt }: JobEvent<"resumed">): JobState {
  const resumed = { ...job, stop: undefined, branchMovedTo: undefined, beforeRewind: undefined, mayPrompt };
  if (by === "extension") return { ...resumed, ledger: { ...job.ledger, turnsWithoutProgress: 0 } };
  if (by === "answer") return { ...resumed, ledger: emptyLedger };
  const fresh = { ledger: emptyLedger, waitedMilliseconds: 0, isInterrupted: false, isUnderWay: false };
  const review = job.review?.problem === undefined ? job.review : undefined;
  return retryCheck({ ...resumed, ...fresh, review, lastTurn: undefined, purpose: undefined });
}

function mark(job: JobState, { checkpoint, isForeign, isByCheck, tooLarge = [] }: JobEvent<"marked">): JobState {
  const marked = {
    ...job,
    origin: job.origin ?? checkpoint,
    mark: checkpoint,
    marksTaken: job.marksTaken + 1,
    tooLarge: [...new Set([...job.tooLarge, ...tooLarge])],
  };
  if (job.mark === undefined) return marked;
  if (job.mark === checkpoint) return marked;
  const span = { from: job.mark, to: checkpoint };
  if (isForeign) return { ...marked, gaps: extended(job.gaps, span) };
  const work = { ...job.work, spans: extended(job.work.spans, { ...span, order: job.marksTaken }) };
  return isByCheck ? { ...marked, work } : { ...marked, changedFilesInTurn: true, work: { ...work, hasEdits: true } };
}

function extended<Each extends Span>(spans: readonly Each[], span: Each): Each[] {
  const last = spans.at(-1);
  return last?.to === span.from ? spans.with(-1, { ...last, to: span.to }) : [...spans, span];
}

function send(job: JobState, { purpose }: JobEvent<"sent">): JobState {
  const sent = {
    ...unproven(job),
    ...noProgress,
    purpose,
    isUnderWay: true,
    lastTurn: undefined,
    wasToldOfFindings: job.wasToldOfFindings || purpose === "restore tests",
  };
  const step = currentStep(job);
  if (step?.prompt === undefined) return sent;
  return changeStep({ ...sent, closing: [] }, step.id, () => ({ status: "started", closure: undefined }));
}

function endTurn(job: JobState, turn: TurnEnding): JobState {
  const madeProgress = job.changedFilesInTurn === true || job.closedInTurn !== undefined;
  const isAutomatic = job.purpose === "go on" && !turn.isGuest && turn.resetsAt === undefined;
  const isFree = job.closedInTurn === "approved step";
  const ended: JobState = {
    ...(job.changedFilesInTurn && turn.isGuest ? unproven(job) : job),
    ledger: isAutomatic ? countTurn(job.ledger, { madeProgress, isFree }) : job.ledger,
    purpose: undefined,
    ...noProgress,
    lastTurn: turn,
    // A round that was cut off, as by a usage limit, is not used up.
    wasToldOfReview: job.wasToldOfReview || (job.purpose === "answer review" && turn.outcome === "completed"),
    isInterrupted: job.isInterrupted && !madeProgress,
    awaitsTodos: job.awaitsTodos && !madeProgress && !job.hasMadeTodos,
    review: job.review && job.purpose === "answer review" ? { ...job.review, answer: turn.answer } : job.review,
    explanation: job.purpose === "restore tests" ? turn.answer : job.explanation,
  };
  const step = currentStep(ended);
  const isAnswered = step?.prompt !== undefined && step.status === "started" && answersStep(ended, turn);
  return isAnswered ? claim(ended, step.id, { as: "completed", by: "model" }) : ended;
}

/** A task on its own has no next step to hold back, and a read-only or Plan task has only its reply to give. */
function answersStep(job: JobState, { outcome, asked, wasDenied }: TurnEnding): boolean {
  if (outcome !== "completed") return false;
  if (job.kind !== "task") return !asked && !wasDenied && !job.isInterrupted;
  const { proposes, terms } = currentStep(job) ?? {};
  return proposes || terms?.readOnly || !(asked || wasDenied);
}
