// All that needs a plan's text to be parsed. It is loaded on first use, off the host's launch path.
import { unifiedDiff } from "./diff.ts";
import { matchSteps } from "./step-matching.ts";
import type { WrittenStep } from "./step-titles.ts";
import { planCheck, writtenSteps as readSteps, withoutProgress, withPlanCheck, withTicks } from "./steps.ts";

export { openQuestions } from "./steps.ts";
export { planCheck, unifiedDiff, withoutProgress, withPlanCheck, withTicks };

let lastRead: { readonly plan: string; readonly steps: readonly WrittenStep[] | undefined } | undefined;

/** The last reading is kept, because ticks, edits and approvals each ask about the same text in turn. */
export function writtenSteps(plan: string): readonly WrittenStep[] | undefined {
  if (lastRead?.plan !== plan) lastRead = { plan, steps: readSteps(plan) };
  return lastRead.steps;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** Undefined where the plan's steps are unclear. */
export function progressOf(plan: string): Progress | undefined {
  const steps = writtenSteps(plan);
  return steps && { done: steps.filter(({ isTicked }) => isTicked).length, total: steps.length };
}

/** What has changed, apart from ticks and the build's check. Empty if nothing has. */
export function changesBetween(before: string, after: string): string {
  return before === after ? "" : unifiedDiff(withoutProgress(before), withoutProgress(after));
}

/**
 * A new version of a plan, with the ticks and the build's check of the version before, which a model tends to leave
 * out. A step with a check gets no new tick this way, since only passing that check earns it.
 */
export function withProgressOf(before: string | undefined, plan: string): string {
  const earlier = (writtenSteps(before ?? "") ?? []).map(({ text, isTicked }) => ({ title: text, isOpen: !isTicked }));
  const steps = writtenSteps(plan) ?? [];
  const matches = matchSteps(steps, earlier);
  const ticks = steps.map(({ isTicked, check }, index): [number, boolean] => [
    index,
    matches[index]?.isOpen === false || (isTicked && check === undefined),
  ]);
  const ticked = withTicks(plan, new Map(ticks));
  return withPlanCheck(ticked, planCheck(ticked) ?? planCheck(before ?? ""));
}
