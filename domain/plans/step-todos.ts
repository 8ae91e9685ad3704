import { type Todo, type TodoList, withStatus } from "../todos/todos.ts";
import type { BuildState } from "./state.ts";
import { stepIdentity, type WrittenStep, wordsOf } from "./step-titles.ts";

/** The plan's steps in its order, then the todos that were added during the build. */
export function stepsOf({ key, steps }: BuildState, { byId }: TodoList): Todo[] {
  const own = new Set(steps);
  const added = [...byId.values()].filter((todo) => todo.plan === key && !own.has(todo.id) && !isDropped(todo));
  return [...steps.flatMap((id) => byId.get(id) ?? []), ...added];
}

/** Cancelled because a new version of the plan no longer had it, or because the plan was put away. */
export function isDropped({ status, closedBy }: Todo): boolean {
  return status === "cancelled" && closedBy === "plan";
}

export interface StepMatch {
  /** In the plan's order: the todo that a step has already, closed or not, or else its text. */
  readonly steps: readonly (Todo | string)[];
  /** Earlier steps that the plan no longer has. The finished ones still count, and the open ones are to be dropped. */
  readonly finished: readonly Todo[];
  readonly obsolete: readonly Todo[];
}

/** Matches the steps in a version of the plan with the todos of earlier attempts. */
export function matchSteps(found: readonly string[], build: BuildState, list: TodoList): StepMatch {
  const unmatched = new Map<string, Todo[]>();
  for (const todo of stepsOf(build, list).filter((step) => !isDropped(step))) {
    const identity = stepIdentity(todo.text);
    unmatched.set(identity, [...(unmatched.get(identity) ?? []), todo]);
  }
  const steps = found.map((text) => unmatched.get(stepIdentity(text))?.shift() ?? text);
  const gone = [...unmatched.values()]
    .flat()
    .filter(({ id, createdBy }) => createdBy === "plan" || build.steps.includes(id));
  return { steps, finished: withStatus(gone, "completed"), obsolete: withStatus(gone, "open") };
}

/** Whether an edit has added a step, or taken an open one out. Marking one as done, in any words, does neither. */
export function hasOtherSteps(written: readonly WrittenStep[] | undefined, build: BuildState, list: TodoList): boolean {
  if (!written) return withStatus(stepsOf(build, list), "open").some(({ createdBy }) => createdBy === "plan");
  const texts = (ticked: boolean): string[] =>
    written.flatMap(({ text, isTicked }) => (isTicked === ticked ? text : []));
  const { steps, finished, obsolete } = matchSteps(texts(false), build, list);
  const ticked = texts(true);
  const names = (step: string, { text }: Todo): boolean => ` ${wordsOf(step)} `.includes(` ${stepIdentity(text)} `);
  const isAdded = (step: Todo | string): boolean =>
    typeof step === "string" && !finished.some((todo) => names(step, todo));
  const isTakenOut = (todo: Todo): boolean => !ticked.some((step) => names(step, todo));
  return steps.some(isAdded) || obsolete.some(isTakenOut);
}
