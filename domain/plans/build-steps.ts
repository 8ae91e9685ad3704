import { checkOf } from "../checks/check.ts";
import type { Step } from "../jobs/definition.ts";
import { isOpen, type JobState, type StepState } from "../jobs/state.ts";
import type { PlanConfig } from "./config.ts";
import { matchSteps } from "./step-matching.ts";
import type { WrittenStep } from "./step-titles.ts";

/** A step without an id has no todo yet. */
export type DraftStep = Omit<Step, "id"> & { readonly id?: string };

export interface BuildSteps {
  readonly steps: readonly DraftStep[];
  /** The ids of open steps that the plan no longer has. */
  readonly obsolete: readonly string[];
}

/** Pairs each step of the plan with the step of the build that it is, if any. */
export function pairSteps(written: readonly WrittenStep[], steps: readonly StepState[]): (StepState | undefined)[] {
  const earlier = steps.map((step) => ({ step, title: step.title, isOpen: isOpen(step) }));
  return matchSteps(written, earlier).map((match) => match?.step);
}

/** The steps of this version of the plan. Finished ones stay finished, and those added during the build come last. */
export function buildStepsOf(
  written: readonly WrittenStep[] | undefined,
  earlier: readonly StepState[],
  config: Pick<PlanConfig, "retries" | "checkTimeoutSeconds">,
): BuildSteps {
  const kept = ({ id, title, check, isAdded, status }: StepState): DraftStep => ({
    id,
    title,
    check,
    isAdded,
    isDone: status === "completed" || undefined,
  });
  if (!written) return { steps: earlier.map(kept), obsolete: [] };
  const pairs = pairSteps(written, earlier);
  const planned = written.map(({ text, isTicked, check }, index): DraftStep => {
    const old = pairs[index];
    const isDone = (old ? old.status === "completed" : isTicked) || undefined;
    return { id: old?.id, title: text, check: checkOf({ ...config, check }), isDone };
  });
  const paired = new Set(pairs);
  const others = earlier.filter((step) => !paired.has(step));
  const finished = others.filter(({ status }) => status === "completed");
  const open = others.filter(isOpen);
  return {
    steps: [...finished.map(kept), ...planned, ...open.filter(({ isAdded }) => isAdded).map(kept)],
    obsolete: open.flatMap(({ id, isAdded }) => (isAdded ? [] : id)),
  };
}

/** Whether an edit has added a step, taken an open one out or changed its check. Marking one as done does none of these. */
export function hasOtherSteps(written: readonly WrittenStep[] | undefined, job: JobState): boolean {
  const awaited = job.steps.filter((step) => isOpen(step) && !step.isAdded);
  if (!written) return !job.leavesStepsToModel && awaited.length > 0;
  const pairs = pairSteps(written, job.steps);
  const paired = new Set(pairs);
  const differs = ({ isTicked, check }: WrittenStep, index: number): boolean => {
    const step = pairs[index];
    return step ? isOpen(step) && step.check?.command !== check : !isTicked;
  };
  return written.some(differs) || awaited.some((step) => !paired.has(step));
}
