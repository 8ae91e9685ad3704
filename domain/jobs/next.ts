import type { Check } from "../checks/check.ts";
import { agentHasAsked, boundReached, turnsUsedUp } from "../limits/ledger.ts";
import type { Limits } from "../limits/limits.ts";
import { counted, withoutFullStop } from "../text/plain-text.ts";
import { tracksTodos } from "./definition.ts";
import { doubtsOf, endingOf, failedAlready, hasPassed, isFailure, needsReview, openFindings } from "./doubts.ts";
import type { Purpose, Stop } from "./events.ts";
import { currentStep, type JobState, type Proof, type StepState, stepOf } from "./state.ts";

/** What the scheduler must know of the world. */
export interface Facts {
  readonly now: number;
  readonly limits: Limits;
  /** Why the job may not go on at all, such as plan mode being on. */
  readonly obstacle?: string;
  /** The current step's guard that does not hold. */
  readonly guard?: string;
  /** Why a run that the job has waited for needs the user first, as when it ended with a question. */
  readonly holdUp?: string;
}

/** What ends a step. These need no turn, so they also run in the middle of one, inside `todo complete`. */
export type BoundaryAction =
  | { readonly kind: "check"; readonly step?: string; readonly check: Check }
  | { readonly kind: "inspect" }
  | { readonly kind: "end step"; readonly step: string }
  | { readonly kind: "commit"; readonly step?: string };

export type Action =
  | BoundaryAction
  | { readonly kind: "prepare" | "review" | "new round" }
  | { readonly kind: "send"; readonly purpose: Purpose }
  | { readonly kind: "wait"; readonly until: number }
  | { readonly kind: "stop"; readonly stop: Stop };

export const userDrives = "you drive";

/** A provider's clock and ours differ a little. */
const resetMarginMs = 5000;

/** What to do next. Every scheduling rule is here. */
export function next(job: JobState, facts: Facts): Action {
  if (job.stop) return stop(job.stop);
  const broken = afterBrokenTurn(job, facts);
  if (broken) return broken;
  const halt = haltOf(job);
  if (halt) return stop(halt);
  if (facts.obstacle) return stop(paused(facts.obstacle));
  if (!job.isPrepared) return { kind: "prepare" };
  const action = nextAtBoundary(job) ?? forOpenWork(job, facts) ?? forEnding(job);
  const isRequest = action.kind === "send" || action.kind === "review";
  const objection = isRequest && objectionToRequest(job, action, facts);
  return objection ? stop(objection) : action;
}

/** The one path by which a step ends: check, inspect, checkpoint and record, commit. */
export function nextAtBoundary(job: JobState): BoundaryAction | undefined {
  // A stopped job has nothing to pause, so its steps still end, unless they would be committed to the other branch.
  if (job.branchMovedTo !== undefined && (!job.stop || job.options?.commit)) return undefined;
  if (job.uncommitted !== undefined) return { kind: "commit", step: job.uncommitted };
  const step = stepOf(job, job.closing[0]);
  if (!step) return undefined;
  const { id, check, closure, proof } = step;
  if (check && closure?.as === "completed" && closure.by === "model") {
    if (!proof.isCurrent) return { kind: "check", step: id, check };
    // In a chain the next step may commit or release, so weakened tests must be noticed now.
    if (!tracksTodos(job) && !job.inspection) return { kind: "inspect" };
    if (!tracksTodos(job) && openFindings(job).length > 0) return undefined;
  }
  return { kind: "end step", step: id };
}

/** What stops a job at once, even in the middle of a turn. */
function haltOf(job: JobState): Stop | undefined {
  if (job.branchMovedTo !== undefined) {
    return { ...paused(`the git branch was changed from "${job.branch}" to "${job.branchMovedTo}"`), cause: "branch" };
  }
  const step = stepOf(job, job.failing);
  if (step?.check && !step.closure) return givenUp(step.proof, step.check.retries);
  // A failure of the last check is not final yet: it may be none of the job's doing, or start another round.
  return givenUp(job.proof, Number.POSITIVE_INFINITY);
}

/** Why a run of the job must end before its next request. */
export function stopWithinTurn(job: JobState, limits: Limits): Stop | undefined {
  const bound = boundReached(job.ledger, limits);
  return job.stop ?? haltOf(job) ?? (bound ? atBound(bound) : undefined);
}

export function atBound(reason: string): Stop {
  return { ...paused(reason), awaits: "continue" };
}

export function paused(reason: string): Stop {
  return { status: "paused", reason };
}

function stop(stop: Stop): Action {
  return { kind: "stop", stop };
}

function send(purpose: Purpose): Action {
  return { kind: "send", purpose };
}

function givenUp({ attempts, failures, isCurrent }: Proof, retries: number): Stop | undefined {
  const last = attempts.at(-1);
  if (!last || !isCurrent || last.status === "passed") return undefined;
  if (last.status === "stopped") return { ...paused(`its check ${last.summary}`), cause: "abort" };
  return failures > retries ? { status: "failed", reason: `its check ${last.summary}` } : undefined;
}

function afterBrokenTurn(job: JobState, { now, limits }: Facts): Action | undefined {
  const turn = job.lastTurn;
  if (turn?.outcome !== "aborted" && turn?.outcome !== "failed") return undefined;
  const brokenTurn = withoutFullStop(turn.summary);
  const why = { reason: `the turn ${brokenTurn}`, brokenTurn };
  if (turn.outcome === "aborted") return stop({ status: "paused", ...why, cause: "abort", awaits: "continue" });
  const until = turn.resetsAt && Math.max(now, turn.resetsAt) + resetMarginMs;
  const mayWait = job.mayPrompt && !turn.isGuest && !job.isInterrupted && job.options?.waitsForLimits !== false;
  const patience = (limits.maxWaitMinutes ?? 0) * 60_000 - job.waitedMilliseconds;
  if (until && mayWait && until - now <= patience) return { kind: "wait", until };
  return stop({ status: tracksTodos(job) || until ? "paused" : "failed", ...why, awaits: "retry" });
}

function forOpenWork(job: JobState, { guard }: Facts): Action | undefined {
  const step = currentStep(job);
  if (step?.prompt !== undefined) return forPromptedStep(job, step, guard);
  const hasTried = job.isUnderWay && job.lastTurn !== undefined;
  if (job.awaitsTodos && hasTried && !job.lastTurn?.asked) {
    return stop(paused("the agent made no todos and changed nothing"));
  }
  // With no steps, only a reply that asks nothing says that the work is over.
  const mayHaveMore = job.awaitsTodos || (job.steps.length === 0 && (job.isManual || job.lastTurn?.asked));
  return step || mayHaveMore ? send(job.isUnderWay ? "go on" : "start") : undefined;
}

function forPromptedStep(job: JobState, { status, closure, proof }: StepState, guard: string | undefined): Action {
  if (status === "pending") return guard ? stop({ status: "blocked", reason: guard, cause: "guard" }) : send("start");
  // Its check has passed, and only what the inspection found holds it up.
  if (closure) return job.wasToldOfFindings ? stop(needsReview(openFindings(job))) : send("restore tests");
  return send(isFailure(proof.attempts.at(-1)) ? "repair" : "go on");
}

function forEnding(job: JobState): Action {
  const { check, proof, review, options, work } = job;
  if (check && !proof.isCurrent) return { kind: "check", check };
  const afterFailure = check && !hasPassed(proof) && forFailedCheck(job, check);
  if (afterFailure) return afterFailure;
  if (!job.inspection) return { kind: "inspect" };
  if (job.mayPrompt && openFindings(job).length > 0 && !job.wasToldOfFindings) return send("restore tests");
  if (options?.review && !review?.isCurrent && (review || doubtsOf(job).length === 0)) return { kind: "review" };
  if (job.mayPrompt && review?.findings.length && !job.wasToldOfReview) return send("answer review");
  const isCommitDue = options?.commit && work.files.length > 0 && !work.commit && doubtsOf(job).length === 0;
  return isCommitDue ? { kind: "commit" } : stop(endingOf(job));
}

/** Undefined if the failure is none of the job's doing. */
function forFailedCheck(job: JobState, { retries }: Check): Action | undefined {
  const { proof, maxRounds, mayPrompt, round } = job;
  const isRed = isFailure(proof.attempts.at(-1));
  if (isRed && failedAlready(job)) return undefined;
  if (isRed && maxRounds !== undefined) {
    const reason = `its check still ${proof.attempts.at(-1)?.summary}, after ${counted(round, "round")}`;
    return round < maxRounds ? { kind: "new round" } : stop({ status: "failed", reason });
  }
  const ending = givenUp(proof, mayPrompt ? retries : 0);
  return ending ? stop(ending) : send("repair");
}

function objectionToRequest(job: JobState, action: Action, { limits, holdUp }: Facts): Stop | undefined {
  const { lastTurn, ledger } = job;
  const bound = boundReached(ledger, limits);
  if (action.kind !== "send") return bound ? paused(bound) : undefined;
  if (job.isManual) return { ...paused(userDrives), cause: "manual" };
  if (!job.mayPrompt) return paused("it was stopped earlier");
  if (lastTurn?.asked) return { ...paused(agentHasAsked), awaits: "answer" };
  if (holdUp) return paused(holdUp);
  if (lastTurn?.wasDenied) return { ...paused("the agent stopped after a call was denied"), awaits: "answer" };
  if (job.isInterrupted) return paused("you spoke, and the agent has closed no step and changed no file since");
  if (bound) return atBound(bound);
  const usedUp = action.purpose === "go on" && job.isUnderWay && turnsUsedUp(ledger, limits);
  // An agent that makes no progress may be waiting for a job in the background.
  return usedUp
    ? { ...paused(usedUp), awaits: ledger.countedTurns < limits.maxTurns ? "answer" : undefined }
    : undefined;
}
