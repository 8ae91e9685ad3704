import type { Refusal } from "../refusal.ts";
import { type Markers, markerSets } from "../text/markers.ts";
import { fold } from "../text/plain-text.ts";
import { builtInTasks } from "./built-ins.ts";
import { type Layer, type Layers, namesOf, noPromptFiles, type PromptFiles, withNamesOnly } from "./layer.ts";
import { type SlashNames, withCallExpanded } from "./slash.ts";
import { screenProject, type Takeover } from "./takeovers.ts";
import { categoryOf, type Task } from "./task.ts";
import type { Chain, TaskFile } from "./task-file.ts";

export interface SavedChain extends Chain {
  readonly name: string;
  readonly origin: "user" | "project";
}

/** The user's and the project's definitions as one. Aliases and chains are keyed by their folded names. */
export interface Catalog {
  /** In the selector's order, hidden ones included. */
  readonly tasks: readonly Task[];
  readonly aliases: ReadonlyMap<string, string>;
  readonly chains: ReadonlyMap<string, SavedChain>;
  readonly slashNames: SlashNames;
  /** What it was built from, before anything was held back. */
  readonly layers: Layers;
  /** What the project would take over, and is held back until the user approves. */
  readonly pending: readonly Takeover[];
  readonly builtIns?: boolean;
  readonly shortcut: string | undefined;
  readonly report: boolean;
  readonly markers: Markers;
  readonly questionnaire: boolean;
  readonly hidePlan: boolean;
  readonly planNudge: boolean;
  readonly anyPlan: boolean;
}

const leadingCategories = ["Plan", "Browse", "Do", "Docs", "Ops", "Other"];

export function buildCatalog(
  userFiles: TaskFile & Partial<PromptFiles>,
  projectFiles: TaskFile & Partial<PromptFiles>,
  isApproved: (takeover: Takeover) => boolean = () => false,
): Catalog {
  const user = { ...noPromptFiles, ...userFiles };
  const layers = { user, project: { ...noPromptFiles, ...projectFiles } };
  const { project, pending } = screenProject(layers, isApproved);
  const {
    merge: _merge,
    shortcut = "f4",
    markers = "unicode",
    ...switches
  } = { ...user.settings, ...project.settings };
  const slashNames: SlashNames = new Map<string, Task | Refusal>([
    ...[project, user].flatMap(({ unusable }) => [...unusable]),
    ...[user, project].flatMap(({ templates, skills }) => [...byName([...templates, ...skills])]),
  ]);
  const written = [...user.tasks, ...project.tasks].map((task) => withCallExpanded(task, slashNames));
  const builtIns = builtInsFor(user, project, pending);
  const templates = notOutrankedBy(written, [...user.templates, ...project.templates]);
  const tasks = byName([...builtIns, ...templates, ...written]);
  return {
    tasks: inOrder(
      [...tasks.values()],
      byName([...(hasBuiltIns(user) ? builtIns : []), ...user.templates, ...user.tasks]),
    ),
    aliases: new Map([...user.aliases, ...project.aliases].map(([alias, name]) => [fold(alias), name])),
    chains: new Map([...chainsOf(user, "user"), ...chainsOf(project, "project")]),
    slashNames,
    layers,
    pending,
    shortcut: shortcut || undefined,
    ...{ report: true, questionnaire: true, hidePlan: true, planNudge: true, anyPlan: true, ...switches },
    markers: markerSets[markers],
  };
}

/** Of two tasks with the same name, the later one stays. */
function byName(tasks: readonly Task[]): Map<string, Task> {
  return new Map(tasks.map((task) => [task.name, task]));
}

function chainsOf({ chains }: Layer, origin: SavedChain["origin"]): [string, SavedChain][] {
  return [...chains].map(([name, chain]) => [fold(name), { ...chain, name, origin }]);
}

function hasBuiltIns({ settings, tasks }: Layer): boolean {
  return settings.builtIns ?? tasks.length === 0;
}

/** A built-in task whose name the project contests stays, even if the project's other tasks hide the rest. */
function builtInsFor(user: Layer, project: Layer, pending: readonly Takeover[]): readonly Task[] {
  const userHasThem = hasBuiltIns(user);
  if (project.settings.builtIns ?? user.settings.builtIns ?? (userHasThem && project.tasks.length === 0)) {
    return builtInTasks;
  }
  return builtInTasks.filter((task) => userHasThem && pending.some(({ name }) => name === fold(task.name)));
}

/** do-always.json wins a name from a template, in any letter case. */
function notOutrankedBy(written: readonly Task[], templates: readonly Task[]): readonly Task[] {
  if (written.length === 0) return templates;
  const names = new Set(written.flatMap(namesOf));
  return withNamesOnly(templates, (name) => !names.has(fold(name)));
}

/** By category. What the project adds comes last, so that it changes none of the user's numbers. */
function inOrder(tasks: readonly Task[], own: ReadonlyMap<string, Task>): Task[] {
  const isAdded = (task: Task): boolean => !own.has(task.name);
  return [...byCategory(tasks.filter((task) => !isAdded(task))), ...byCategory(tasks.filter(isAdded))];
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
