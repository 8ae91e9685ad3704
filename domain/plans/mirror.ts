import * as v from "valibot";
import { definitionSchema, type JobDefinition, optionsSchema } from "../jobs/definition.ts";
import { isOpen, type JobState, type StepState } from "../jobs/state.ts";
import { matchSteps } from "./step-matching.ts";
import { stepIdentity, type WrittenStep } from "./step-titles.ts";

/** What is kept of a plan's build outside any session, for the sessions that come after it. */
export const buildRecordSchema = v.object({
  path: v.string(),
  approved: v.string(),
  /** Git showed no change to the file when it was approved. */
  wasClean: v.optional(v.boolean()),
  options: v.optional(optionsSchema),
  /** The build has ended, or the user has put it away. */
  isOver: v.optional(v.boolean()),
  /** The steps with a check on which a tick may be the agent's: it ticked them, or it is at work and could. */
  unproven: v.optional(v.array(v.string()), []),
});
export type BuildRecord = v.InferOutput<typeof buildRecordSchema>;

export function unprovenSteps({ steps }: JobState): string[] {
  return steps.flatMap((step) => (step.check && isOpen(step) ? stepIdentity(step.title) : []));
}

export function untickedChecks(written: readonly WrittenStep[]): string[] {
  return written.flatMap(({ text, check, isTicked }) => (check && !isTicked ? stepIdentity(text) : []));
}

/** The steps with a check that are ticked now, and were not before. */
export function ticksGained(before: readonly WrittenStep[], now: readonly WrittenStep[]): string[] {
  const earlier = matchSteps(
    now,
    before.map(({ text, isTicked }) => ({ title: text, isOpen: !isTicked })),
  );
  return now.flatMap(({ text, check, isTicked }, index) =>
    check && isTicked && earlier[index]?.isOpen !== false ? stepIdentity(text) : [],
  );
}

/** The plan's steps, with no tick on those that the agent may have ticked without passing their checks. */
export function withoutUnprovenTicks(written: readonly WrittenStep[], unproven: readonly string[]): WrittenStep[] {
  const doubted = new Set(unproven);
  return written.map((step) =>
    step.isTicked && step.check && doubted.has(stepIdentity(step.text)) ? { ...step, isTicked: false } : step,
  );
}

/** A step is shown as done once nothing can open it again. */
export function deservesTick({ status, closure, check }: StepState): boolean {
  return status === "completed" || (closure?.as === "completed" && (closure.by !== "model" || !check));
}

/** The steps that were ticked for the branch that the user has left, and are not done on the one that they are on. */
export function stepsUndone(left: JobState, now: JobState | undefined): StepState[] {
  const current = new Map(now?.id === left.id ? now.steps.map((step) => [step.id, step]) : []);
  return left.steps.filter((step) => {
    const same = current.get(step.id);
    return deservesTick(step) && (same ? !deservesTick(same) : step.closure?.by !== "plan");
  });
}

/** The same build, of a plan that has moved. */
export function withPlanAt(job: JobState, path: string): JobDefinition {
  return v.parse(definitionSchema, { ...job, plan: { ...job.plan, path } });
}
