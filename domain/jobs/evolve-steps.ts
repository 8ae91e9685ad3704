import { addSpent } from "../limits/ledger.ts";
import type { JobDefinition, Step } from "./definition.ts";
import type { Closure, JobEvent } from "./events.ts";
import {
  changeStep,
  isOpen,
  type JobState,
  newStep,
  noProof,
  noWork,
  type Proof,
  type StepState,
  stepOf,
  withSteps,
} from "./state.ts";

/** The files may change, so what was found out about them no longer counts. */
export function unproven(job: JobState): JobState {
  return {
    ...job,
    proof: { ...job.proof, isCurrent: false },
    inspection: undefined,
    review: job.review && { ...job.review, isCurrent: false },
  };
}

export function addStep(job: JobState, step: Step): JobState {
  const added = newStep({ ...step, isAdded: !job.awaitsTodos });
  return withSteps({ ...unproven(job), hasMadeTodos: job.awaitsTodos }, [...job.steps, added], job.cursor);
}

export function claim(job: JobState, id: string, closure: Closure): JobState {
  const step = stepOf(job, id);
  if (!step || !isOpen(step)) return job;
  const closing = job.closing.includes(id) ? job.closing : [...job.closing, id];
  return changeStep({ ...unproven(job), closing }, id, ({ proof }) => ({
    closure,
    proof: { ...proof, isCurrent: false },
  }));
}

/** A step whose check does not pass is open again. */
export function checked(job: JobState, { step, attempt, before }: JobEvent<"checked">): JobState {
  const withAttempt = ({ attempts, failures }: Proof): Proof => ({
    attempts: [...attempts, { ...attempt, before, checkpoint: job.mark }],
    failures: failures + (attempt.status === "failed" ? 1 : 0),
    isCurrent: true,
  });
  if (step === undefined) return { ...job, proof: withAttempt(job.proof) };
  if (attempt.status === "passed") return changeStep(job, step, ({ proof }) => ({ proof: withAttempt(proof) }));
  const reopened = { ...job, failing: step, closing: job.closing.filter((id) => id !== step) };
  return changeStep(reopened, step, ({ proof }) => ({ proof: withAttempt(proof), closure: undefined }));
}

/** Whoever goes on may have mended the cause, so a check that did not pass runs before anything is sent. */
export function retryCheck(job: JobState): JobState {
  const retried = { ...job, proof: { ...job.proof, failures: 0, isCurrent: false }, inspection: undefined };
  const id = job.failing ?? job.closing[0];
  if (id === undefined) return retried;
  const closure = stepOf(job, id)?.closure ?? { as: "completed", by: "model" };
  return changeStep(claim(retried, id, closure), id, ({ proof }) => ({ proof: { ...proof, failures: 0 } }));
}

export function endStep(job: JobState, { step: id, files }: JobEvent<"step ended">): JobState {
  const step = stepOf(job, id);
  if (!step?.closure || !isOpen(step)) return job;
  const { as, by } = step.closure;
  const status = as === "cancelled" && by !== "model" ? "skipped" : as;
  const work = {
    ...job.work,
    spent: addSpent(step.work.spent, job.work.spent),
    spans: [...step.work.spans, ...job.work.spans],
    hasEdits: step.work.hasEdits || job.work.hasEdits,
    files,
  };
  const isAgents = by === "model";
  const closed = step.isAdded ? (job.closedInTurn ?? "added step") : "approved step";
  const ended: JobState = {
    ...job,
    closing: job.closing.filter((other) => other !== id),
    failing: job.failing === id ? undefined : job.failing,
    uncommitted: job.options?.commit && status === "completed" ? id : undefined,
    // A step with a prompt ends after its turn has, so it is no progress of the next.
    closedInTurn: isAgents && step.prompt === undefined ? closed : job.closedInTurn,
    ledger: step.isAdded ? job.ledger : { ...job.ledger, stepRequests: 0 },
    work: noWork,
  };
  const isPlanning = job.awaitsTodos && !job.hasMadeTodos;
  return changeStep({ ...ended, awaitsTodos: isPlanning }, id, () => ({ status, work }));
}

export function committed(job: JobState, { step, hash, problem }: JobEvent<"committed">): JobState {
  const commit = { hash, problem };
  if (step === undefined) return { ...job, work: { ...job.work, commit } };
  return changeStep({ ...job, uncommitted: undefined }, step, ({ work }) => ({ work: { ...work, commit } }));
}

/** For another round, whose work adds to that of the last, or after a rewind, which has taken the work back. */
export function reopenFrom(job: JobState, place: number, history: "keep work" | "forget work"): JobState {
  const isKept = history === "keep work";
  const reopen = (step: StepState): StepState => ({
    ...step,
    status: "pending",
    closure: undefined,
    isDone: undefined,
    proposal: undefined,
    proof: noProof,
    work: isKept ? step.work : noWork,
  });
  const reopened = {
    ...unproven(job),
    closing: [],
    failing: undefined,
    uncommitted: undefined,
    ...(!isKept && { work: noWork, proof: noProof, review: undefined, wasToldOfFindings: false, accepted: [] }),
  };
  return withSteps(reopened, [...job.steps.slice(0, place), ...job.steps.slice(place).map(reopen)]);
}

/** The user has approved the job anew. A step that stays keeps its history. */
export function revise(job: JobState, definition: JobDefinition): JobState {
  const earlier = new Map(job.steps.map((step) => [step.id, step]));
  const steps = definition.steps.map((step): StepState => {
    const before = earlier.get(step.id);
    if (!before) return newStep(step);
    const { status, closure, proof, work, proposal } = before;
    return { ...step, status, closure, proof, work, proposal };
  });
  const kept = new Set(steps.map(({ id }) => id));
  const { check, checkSource, maxRounds, isManual, model, opening, leavesStepsToModel, plan, args, options } =
    definition;
  const isNewPlan = plan?.text !== job.plan?.text;
  const isNewCheck = check?.command !== job.check?.command;
  const revised = {
    ...unproven(job),
    ...{ title: definition.title, check, checkSource, maxRounds, isManual, model, opening, plan, args, options },
    leavesStepsToModel,
    note: definition.note ?? job.note,
    awaitsTodos: leavesStepsToModel === true && (job.awaitsTodos || (isNewPlan && job.plan?.text !== undefined)),
    hasMadeTodos: false,
    closing: job.closing.filter((id) => kept.has(id)),
    failing: kept.has(job.failing ?? "") ? job.failing : undefined,
    ...(isNewCheck && { proof: noProof, baseline: undefined }),
  };
  return withSteps(revised, steps);
}
