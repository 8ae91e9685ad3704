import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { findTask, type Menu } from "../tasks/menu.ts";
import { splitNames, unquote } from "../tasks/request.ts";
import type { Task } from "../tasks/task.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";

const maxSteps = 8;

/** Reads a saved chain's name, or task names separated by commas or spaces. Repeats are dropped. */
export function resolveSteps(menu: Menu, typed: string): readonly Task[] | Refusal {
  const saved = menu.catalog.chains.get(fold(unquote(typed)));
  const names = saved?.steps ?? stepNames(menu, typed);
  if (!saved && names.length <= 1 && isRefusal(findTask(menu, names[0] ?? typed))) {
    const known = [...menu.catalog.chains.values(), ...menu.listed].map(({ name }) => name);
    return refuse(`There is no saved chain "${typed}".${didYouMean(typed, known)} See /do-always chain.`);
  }
  return chainOf(names.map((name) => findTask(menu, name)));
}

/** By their exact names, which no alias or number may stand in for. */
export function storedSteps({ catalog, unavailable }: Menu, names: readonly string[]): readonly Task[] | Refusal {
  const available = catalog.tasks.filter((task) => !unavailable.has(task));
  return chainOf(
    names.map(
      (name) => available.find((task) => task.name === name) ?? refuse(`Its step "${name}" is no longer a task here.`),
    ),
  );
}

function chainOf(tasks: readonly (Task | Refusal)[]): readonly Task[] | Refusal {
  let steps: readonly Task[] = [];
  for (const task of tasks) {
    const longer = isRefusal(task) ? task : addStep(steps, task);
    if (isRefusal(longer)) return notStarted(longer);
    steps = longer;
  }
  return steps;
}

export function addStep(steps: readonly Task[], task: Task): readonly Task[] | Refusal {
  if (steps.includes(task)) return steps;
  if (task.browser || task.prompt.trim() === "") return refuse(`"${task.name}" cannot be a step. Run it on its own.`);
  if (steps.length === maxSteps) return refuse(`A chain holds at most ${maxSteps} tasks.`);
  return [...steps, task];
}

export function notStarted({ reason }: Refusal): Refusal {
  return refuse(`The chain did not start. ${reason}`);
}

function stepNames(menu: Menu, typed: string): string[] {
  const exists = (name: string): boolean => !isRefusal(findTask(menu, name));
  const byComma = splitNames(typed, ",");
  const bySpace = splitNames(typed, " ");
  return byComma.length === 1 && !byComma.every(exists) && bySpace.some(exists) ? bySpace : byComma;
}
