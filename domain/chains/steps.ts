import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import type { SavedChain } from "../tasks/catalog.ts";
import { findTask, type Menu } from "../tasks/menu.ts";
import { splitArgs, splitNames, unquote } from "../tasks/request.ts";
import { calledTask, slashCall, whyUnfit } from "../tasks/slash.ts";
import type { Task } from "../tasks/task.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";

const maxSteps = 8;

export function savedChain({ catalog }: Menu, typed: string): SavedChain | undefined {
  return catalog.chains.get(fold(unquote(typed)));
}

/** The steps as they were written: those of a saved chain, or names separated by commas or spaces. */
export function stepNames(menu: Menu, typed: string): readonly string[] {
  const saved = savedChain(menu, typed);
  if (saved) return saved.steps;
  const exists = (name: string): boolean => !isRefusal(findStep(menu, name));
  const byComma = splitNames(typed, ",");
  const bySpace = splitNames(typed, " ");
  return byComma.length === 1 && !byComma.every(exists) && bySpace.slice(0, maxSteps).some(exists) ? bySpace : byComma;
}

export function resolveSteps(menu: Menu, typed: string): readonly Task[] | Refusal {
  const names = stepNames(menu, typed);
  const [first = typed] = names;
  const isUnknownName = names.length <= 1 && !slashCall(first) && isRefusal(findStep(menu, first));
  if (isUnknownName && !savedChain(menu, typed)) {
    const known = [...menu.catalog.chains.values(), ...menu.listed].map(({ name }) => name);
    return refuse(`There is no saved chain "${typed}".${didYouMean(typed, known)} See /do-always chain.`);
  }
  return chainOf(names, (name) => findStep(menu, name));
}

/** By their exact names, which no alias or number may stand in for. */
export function storedSteps({ catalog, unavailable }: Menu, names: readonly string[]): readonly Task[] | Refusal {
  const available = catalog.tasks.filter((task) => !unavailable.has(task));
  return chainOf(
    names,
    (name) => available.find((task) => task.name === name) ?? refuse(`Its step "${name}" is no longer a task here.`),
  );
}

/** A task, `task -- its arguments`, or a template or skill as it would be typed. */
function findStep(menu: Menu, step: string): Task | Refusal {
  const whole = findTask(menu, step);
  if (!isRefusal(whole)) return whole;
  const { before, args } = splitArgs(step);
  const call = slashCall(before.trim());
  const task = call ? calledTask(call, menu.catalog.slashNames) : findTask(menu, unquote(before));
  if (isRefusal(task)) return task;
  const unmet = call && menu.catalog.tasks.find((other) => other.file === task.file && menu.unavailable.has(other));
  if (unmet) return refuse(`"${unmet.name}" is available only ${menu.unavailable.get(unmet)}.`);
  // What follows a slash name is in the prompt already, and takes the place of the chain's arguments too.
  return { ...task, args: args ?? (call?.typed ? "" : undefined) };
}

function chainOf(names: readonly string[], find: (name: string) => Task | Refusal): readonly Task[] | Refusal {
  let steps: readonly Task[] = [];
  for (const name of names) {
    const task = find(name);
    const longer = isRefusal(task) ? task : addStep(steps, task);
    if (isRefusal(longer)) return notStarted(longer);
    steps = longer;
  }
  return steps;
}

export function addStep(steps: readonly Task[], task: Task): readonly Task[] | Refusal {
  if (task.browser || task.prompt.trim() === "") return refuse(`"${task.name}" cannot be a step. Run it on its own.`);
  if (steps.length === maxSteps) return refuse(`A chain holds at most ${maxSteps} tasks.`);
  // A copy, so that a task that comes twice is two steps.
  return whyUnfit(task) ?? [...steps, steps.includes(task) ? { ...task } : task];
}

export function notStarted({ reason }: Refusal): Refusal {
  return refuse(`The chain did not start. ${reason}`);
}
