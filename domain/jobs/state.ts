import type { FileChange } from "../checkpoints/changes.ts";
import type { Attempt } from "../checks/check.ts";
import { emptyLedger, type Ledger, nothingSpent, type Spent } from "../limits/ledger.ts";
import type { Proposal } from "../proposals/proposal.ts";
import type { JobDefinition, Step } from "./definition.ts";
import type { Closure, Purpose, Stop, TurnEnding } from "./events.ts";
import { isSuccess } from "./status.ts";
import type { Weakening } from "./weakenings.ts";

/** The changes between two checkpoints. */
export interface Span {
  readonly from: string;
  readonly to: string;
}

/** `order` is its place in time, since steps may end out of order, and a chain may go round. */
export interface OwnSpan extends Span {
  readonly order: number;
}

/** How far a check has got. */
export interface Proof {
  /** Each with the checkpoints that were taken right before and right after it. */
  readonly attempts: readonly (Attempt & { readonly before?: string; readonly checkpoint?: string })[];
  /** Since the job last went on, to hold against `retries`. */
  readonly failures: number;
  /** Nothing has been done since the last attempt. */
  readonly isCurrent: boolean;
}

/** What a step, or the work after the last step, has taken and changed. */
export interface Work {
  readonly spent: Spent;
  readonly spans: readonly OwnSpan[];
  /** Whether more was changed than what a check wrote, such as its report. */
  readonly hasEdits?: boolean;
  readonly files: readonly FileChange[];
  /** Why a checkpoint is missing. Then it cannot be rewound. */
  readonly checkpointProblem?: string;
  readonly commit?: { readonly hash?: string; readonly problem?: string };
}

export interface StepState extends Step {
  /** "skipped" is dropped by the user, and "cancelled" by the model. */
  readonly status: "pending" | "started" | "completed" | "cancelled" | "skipped";
  /** Someone says that it is over. It ends once its check has passed and its checkpoint is taken. */
  readonly closure?: Closure;
  readonly proof: Proof;
  readonly work: Work;
  readonly proposal?: Proposal;
}

export interface Review {
  readonly findings: readonly string[];
  /** Why there is no review. */
  readonly problem?: string;
  readonly answer?: string;
  /** The findings of the review before this one. */
  readonly earlier?: readonly string[];
  readonly isCurrent: boolean;
}

export interface JobState extends JobDefinition {
  readonly steps: readonly StepState[];
  /** The place of the first open step. */
  readonly cursor: number;
  /** The steps that are claimed and have not ended, in the order of their claims. */
  readonly closing: readonly string[];
  /** The step whose check last did not pass. */
  readonly failing?: string;
  /** The step that has ended and is still to be committed. */
  readonly uncommitted?: string;
  readonly round: number;
  /** Absent while the job runs. */
  readonly stop?: Stop;
  /** False where the job only concludes what someone else's run has done. */
  readonly mayPrompt: boolean;
  readonly isPrepared: boolean;
  /** Whether the agent has been sent the job since the user last started or continued it. */
  readonly isUnderWay: boolean;
  /** The model has yet to make the todos. Those that it makes meanwhile count as the plan's own steps. */
  readonly awaitsTodos: boolean;
  readonly hasMadeTodos?: boolean;

  /** What the run that is under way was sent for, and what it has achieved. */
  readonly purpose?: Purpose;
  readonly closedInTurn?: "approved step" | "added step";
  readonly changedFilesInTurn?: boolean;
  /** All that any inspection has found, mended or not. */
  readonly weakenings?: readonly Weakening[];
  /** What the agent replied when it was told of weakened tests. */
  readonly explanation?: string;
  readonly lastTurn?: TurnEnding;
  /** The user has spoken, and the agent has not closed a step or changed a file since. */
  readonly isInterrupted: boolean;
  readonly branch?: string;
  readonly branchMovedTo?: string;

  readonly ledger: Ledger;
  readonly waitedMilliseconds: number;
  readonly spent: Spent;
  readonly lastEventAt: number;

  /** The first checkpoint and the latest. */
  readonly origin?: string;
  readonly mark?: string;
  readonly marksTaken: number;
  /** Since the last step ended. It goes to the next step that ends. */
  readonly work: Work;
  /** What changed while the job was not at work. */
  readonly gaps: readonly Span[];
  readonly tooLarge: readonly string[];

  /** The project's own tests, before the first step. */
  readonly baseline?: Attempt;
  readonly proof: Proof;
  /** Absent until the changes have been looked at as they are now. `hasChanges` is unknown without checkpoints. */
  readonly inspection?: { readonly findings: readonly Weakening[]; readonly hasChanges?: boolean };
  readonly wasToldOfFindings: boolean;
  readonly review?: Review;
  readonly wasToldOfReview: boolean;
  /** The doubts that the user has accepted. */
  readonly accepted: readonly string[];
  readonly beforeRewind?: JobState;
  readonly reportPath?: string;
}

export const noProof: Proof = { attempts: [], failures: 0, isCurrent: false };
export const noWork: Work = { spent: nothingSpent, spans: [], files: [] };

export function newStep(step: Step): StepState {
  const closure: Closure | undefined = step.isDone ? { as: "completed", by: "plan" } : undefined;
  return { ...step, status: closure ? "completed" : "pending", closure, proof: noProof, work: noWork };
}

export function newJob(definition: JobDefinition, at: number): JobState {
  const job: Omit<JobState, "steps" | "cursor"> = {
    ...definition,
    closing: [],
    round: 1,
    mayPrompt: !definition.isManual,
    isPrepared: false,
    isUnderWay: false,
    awaitsTodos: definition.leavesStepsToModel === true,
    isInterrupted: false,
    ledger: emptyLedger,
    waitedMilliseconds: 0,
    spent: nothingSpent,
    lastEventAt: at,
    marksTaken: 0,
    work: noWork,
    gaps: [],
    tooLarge: [],
    proof: noProof,
    wasToldOfFindings: false,
    wasToldOfReview: false,
    accepted: [],
  };
  return withSteps(job, definition.steps.map(newStep));
}

export function isOpen({ status }: StepState): boolean {
  return status === "pending" || status === "started";
}

export function currentStep({ steps, cursor }: JobState): StepState | undefined {
  return steps[cursor];
}

/** It is nearly always the current step, so a long job is not searched from its start. */
export function placeOf({ steps, cursor }: JobState, id: string): number {
  const near = [cursor, cursor - 1].find((place) => steps[place]?.id === id);
  return near ?? steps.findIndex((step) => step.id === id);
}

export function stepOf(job: JobState, id: string | undefined): StepState | undefined {
  return id === undefined ? undefined : job.steps[placeOf(job, id)];
}

/** No step before `firstOpen` is open. */
export function withSteps(
  job: Omit<JobState, "steps" | "cursor">,
  steps: readonly StepState[],
  firstOpen = 0,
): JobState {
  let cursor = firstOpen;
  for (let step = steps[cursor]; step && !isOpen(step); step = steps[cursor]) cursor++;
  return { ...job, steps, cursor };
}

export function changeStep(job: JobState, id: string, change: (step: StepState) => Partial<StepState>): JobState {
  const place = placeOf(job, id);
  const step = job.steps[place];
  return step ? withSteps(job, job.steps.with(place, { ...step, ...change(step) }), job.cursor) : job;
}

export function isFinished({ stop }: JobState): boolean {
  return isSuccess(stop?.status);
}

/** All the changes that are the job's own, from this step on, in the order in which they were made. */
export function spansOf({ steps, work }: JobState, from = 0): OwnSpan[] {
  return [...steps.slice(from).flatMap((step) => step.work.spans), ...work.spans].sort((a, b) => a.order - b.order);
}

/** A run was cut off, and no checkpoint has been taken since. */
export function hasUnrecordedWork({ stop, purpose }: JobState): boolean {
  return stop?.cause === "cut off" && purpose !== undefined;
}

export function hasEdits({ steps, work }: JobState): boolean {
  return work.hasEdits === true || steps.some((step) => step.work.hasEdits);
}
