import { type Markers, markerSets } from "../text/markers.ts";
import { fold } from "../text/plain-text.ts";
import { builtInTasks } from "./built-ins.ts";
import { categoryOf, type Task } from "./task.ts";
import type { TaskFile } from "./task-file.ts";

export interface SavedChain {
  readonly name: string;
  readonly steps: readonly string[];
}

/** Both config files as one. Aliases and chains are keyed by their folded names. */
export interface Catalog {
  /** In the selector's order, hidden ones included. */
  readonly tasks: readonly Task[];
  readonly aliases: ReadonlyMap<string, string>;
  readonly chains: ReadonlyMap<string, SavedChain>;
  readonly shortcut: string | undefined;
  readonly report: boolean;
  readonly markers: Markers;
  readonly questionnaire: boolean;
  readonly hidePlan: boolean;
  readonly planNudge: boolean;
  readonly anyPlan: boolean;
}

const leadingCategories = ["Plan", "Browse", "Do", "Docs", "Ops", "Other"];

export function buildCatalog(user: TaskFile, project: TaskFile): Catalog {
  const { merge, shortcut = "f4", markers = "unicode", ...switches } = { ...user.settings, ...project.settings };
  const tasks = new Map(user.tasks.map((task) => [task.name, task]));
  for (const task of project.tasks) {
    if (merge !== "append" || !tasks.has(task.name)) tasks.set(task.name, task);
  }
  return {
    tasks: byCategory(tasks.size > 0 ? [...tasks.values()] : builtInTasks),
    aliases: new Map([...user.aliases, ...project.aliases].map(([alias, name]) => [fold(alias), name])),
    chains: new Map([...user.chains, ...project.chains].map(([name, steps]) => [fold(name), { name, steps }])),
    shortcut: shortcut || undefined,
    ...{ report: true, questionnaire: true, hidePlan: true, planNudge: true, anyPlan: true, ...switches },
    markers: markerSets[markers],
  };
}

function byCategory(tasks: readonly Task[]): Task[] {
  const rank = (category: string): number =>
    leadingCategories.includes(category) ? leadingCategories.indexOf(category) : leadingCategories.length;
  // Not localeCompare: its first call loads collation data, which delays the selector.
  const alphabetically = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return tasks
    .map((task) => ({ task, category: categoryOf(task) }))
    .map(({ task, category }) => ({ task, rank: rank(category), key: category.normalize("NFD") }))
    .sort((a, b) => a.rank - b.rank || alphabetically(a.key, b.key))
    .map(({ task }) => task);
}
