import { type Refusal, refuse } from "../refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";
import type { Facts } from "../workspace/facts.ts";
import type { Catalog } from "./catalog.ts";
import { unmetCondition } from "./conditions.ts";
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

/** The tasks that can run on chosen commits, hidden ones included. */
export function tasksForCommits({ catalog, unavailable }: Menu): Task[] {
  return catalog.tasks.filter(
    (task) => categoryOf(task) === "Plan" && !task.notForCommits && task.prompt.trim() !== "" && !unavailable.has(task),
  );
}

/** Finds a task by number, alias or name, in that order. */
export function findTask({ catalog, listed, unavailable }: Menu, query: string): Task | Refusal {
  const wanted = fold(query);
  const isNumber = /^\d+$/.test(wanted);
  const aliased = catalog.aliases.get(wanted);
  const matches = [
    ...(isNumber && Number(wanted) > 0 ? listed.slice(Number(wanted) - 1, Number(wanted)) : []),
    ...(aliased === undefined ? [] : named(catalog.tasks, aliased)),
    ...catalog.tasks.filter((task) => task.aliases?.some((alias) => fold(alias) === wanted)),
    ...named(catalog.tasks, query),
  ];
  const found = matches.find((task) => !unavailable.has(task));
  if (found) return found;

  const [absent] = matches;
  if (absent) return refuse(`"${absent.name}" is available only ${unavailable.get(absent)}.`);
  const names = catalog.tasks.filter((task) => !unavailable.has(task)).map((task) => task.name);
  const missing = (problem: string): Refusal => refuse(`${problem} See /do-always list.`);
  if (isNumber) return missing(`There is no task number ${wanted}.`);
  if (aliased !== undefined) {
    return missing(`The alias "${query}" stands for "${aliased}", which is not a task.${didYouMean(aliased, names)}`);
  }
  return missing(`There is no task "${query}".${didYouMean(query, [...names, ...catalog.aliases.keys()])}`);
}

/** Names that differ only in case are different tasks, so the exact spelling comes first. */
function named(tasks: readonly Task[], name: string): Task[] {
  const wanted = fold(name);
  return [...tasks.filter((task) => task.name === name), ...tasks.filter((task) => fold(task.name) === wanted)];
}
