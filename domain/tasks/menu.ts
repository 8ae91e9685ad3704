import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";
import type { Facts } from "../workspace/facts.ts";
import { builtInTasks } from "./built-ins.ts";
import type { Catalog } from "./catalog.ts";
import { unmetCondition } from "./conditions.ts";
import { whyUnfit } from "./slash.ts";
import { categoryOf, type Task } from "./task.ts";

/** The catalog as it applies here and now. */
export interface Menu {
  readonly catalog: Catalog;
  /** What the user sees. A task's number is its place in this list, from 1. */
  readonly listed: readonly Task[];
  /** Tasks whose `when` does not hold, with the reason. */
  readonly unavailable: ReadonlyMap<Task, string>;
}

export function buildMenu(catalog: Catalog, facts: Facts): Menu {
  const unavailable = new Map<Task, string>();
  for (const task of catalog.tasks) {
    const unmet = unmetCondition(task, facts);
    if (unmet) unavailable.set(task, unmet);
  }
  return { catalog, unavailable, listed: catalog.tasks.filter((task) => !task.hidden && !unavailable.has(task)) };
}

/** The tasks that can run on chosen commits: Plan tasks and prompt files, hidden ones included. */
export function tasksForCommits({ catalog, unavailable }: Menu): Task[] {
  return catalog.tasks
    .filter((task) => categoryOf(task) === "Plan" || task.file !== undefined)
    .filter((task) => !task.notForCommits && task.prompt.trim() !== "" && !unavailable.has(task) && !whyUnfit(task));
}

/** Finds a task by number, alias or name, in that order. A project's number gives way to a name. */
export function findTask({ catalog, listed, unavailable }: Menu, query: string): Task | Refusal {
  const wanted = fold(query);
  const isNumber = /^\d+$/.test(wanted);
  const aliased = catalog.aliases.get(wanted);
  const numbered = isNumber && Number(wanted) > 0 ? listed.slice(Number(wanted) - 1, Number(wanted)) : [];
  const matches = [
    ...numbered.filter(({ origin }) => origin !== "project"),
    ...(aliased === undefined ? [] : named(catalog.tasks, aliased)),
    ...catalog.tasks.filter((task) => task.aliases?.some((alias) => fold(alias) === wanted)),
    ...named(catalog.tasks, query),
    ...numbered,
  ];
  const found = matches.find((task) => !unavailable.has(task));
  if (found) return found;

  const [absent] = matches;
  if (absent) return refuse(`"${absent.name}" is available only ${unavailable.get(absent)}.`);
  const names = catalog.tasks.filter((task) => !unavailable.has(task)).map((task) => task.name);
  const missing = (problem: string): Refusal => refuse(`${problem} See /do-always list.`);
  if (isNumber) return missing(`There is no task number ${wanted}.`);
  const chain = catalog.chains.get(wanted);
  if (chain) return refuse(`"${chain.name}" is a chain, not a task. Run it with /do-always chain ${chain.name}.`);
  const [builtIn] = named(builtInTasks, aliased ?? query);
  if (builtIn) {
    return refuse(`"${builtIn.name}" is a built-in task, and do-always.json hides those. Set "builtIns": true there.`);
  }
  const unusable = catalog.slashNames.get(query);
  if (isRefusal(unusable) && !aliased) return missing(`There is no task "${query}". ${unusable.reason}`);
  if (aliased !== undefined) {
    return missing(`The alias "${query}" stands for "${aliased}", which is not a task.${didYouMean(aliased, names)}`);
  }
  const { reason } = missing(`There is no task "${query}".${didYouMean(query, [...names, ...catalog.aliases.keys()])}`);
  return refuse(`${reason} A new prompt file needs /reload.`);
}

/** Names that differ only in case are different tasks, so the exact spelling comes first, and a built-in one last. */
function named(tasks: readonly Task[], name: string): Task[] {
  const wanted = fold(name);
  const rank = (task: Task): number => (task.name === name ? 0 : 1 + Number(task.origin === "built-in"));
  return tasks.filter((task) => fold(task.name) === wanted).sort((a, b) => rank(a) - rank(b));
}
