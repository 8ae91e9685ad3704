import { isObject } from "../is-object.ts";
import { fold } from "../text/plain-text.ts";
import { builtInTasks } from "./built-ins.ts";
import { unpack } from "./expansion.ts";
import { type Layer, type Layers, namesOf, withNamesOnly } from "./layer.ts";
import { splitArgs, splitNames } from "./request.ts";
import { slashCall } from "./slash.ts";
import type { Task } from "./task.ts";
import type { TaskFile } from "./task-file.ts";

/** A name of the user's or of a built-in task that the project defines too, or a setting that it loosens. */
export interface Takeover {
  /** Folded. A setting's is `setting <key>`. */
  readonly name: string;
  /** All that the project would have the name mean. It is what the user is shown, and what an approval is for. */
  readonly content: string;
}

type Settings = TaskFile["settings"];

/** The value of each setting that lets more happen, or takes something of the user's away. */
const looserValues: Settings = {
  merge: "override",
  builtIns: false,
  questionnaire: false,
  report: true,
  hidePlan: true,
  planNudge: true,
  anyPlan: true,
};

/** A task, alias or chain, with the names that it answers to and those that it leads on to. */
interface Definition {
  readonly names: readonly string[];
  readonly leadsTo: readonly string[];
  readonly value: object;
}

/** What is left of the project once all that is not approved is held back, and what that is. */
export function screenProject(
  { user, project }: Layers,
  isApproved: (takeover: Takeover) => boolean,
): { project: Layer; pending: Takeover[] } {
  const loosened = loosenedSettings(user.settings, project.settings).filter((takeover) => !isApproved(takeover));
  const settings: Settings = Object.fromEntries(
    Object.entries(project.settings).filter(([key]) => !loosened.some(({ name }) => name === settingName(key))),
  );
  const merged = (settings.merge ?? user.settings.merge) === "append" ? withoutRivalsOf(user, project) : project;
  const taken = takenNames(user, merged).filter((takeover) => !isApproved(takeover));
  return {
    project: { ...withoutNames(merged, new Set(taken.map(({ name }) => name))), settings },
    pending: [...loosened, ...taken],
  };
}

/** The names that these lead to through aliases, chains and prompts, themselves included. */
export function namesReached({ user, project }: Layers, typed: readonly string[]): Set<string> {
  return reach(typed.flatMap(namesInStep), byName([...definitionsIn(user), ...definitionsIn(project)]));
}

function settingName(key: string): string {
  return fold(`setting ${key}`);
}

function loosenedSettings(user: Settings, project: Settings): Takeover[] {
  return (Object.keys(looserValues) as (keyof Settings)[])
    .filter((key) => project[key] === looserValues[key] && key in user && user[key] !== project[key])
    .map((key) => ({ name: settingName(key), content: `"${key}": ${JSON.stringify(project[key])}` }));
}

function takenNames(user: Layer, project: Layer): Takeover[] {
  if (project.tasks.length + project.templates.length + project.aliases.size + project.chains.size === 0) return [];
  const reserved = new Set([...builtInTasks.flatMap(namesOf), ...namesIn(user)]);
  const isReserved = (name: string): boolean => reserved.has(name.replace(/\p{Default_Ignorable_Code_Point}/gu, ""));
  // A chain or a task named "tests, commit" would catch what the user types to run those two.
  const readsAsSteps = (name: string): boolean =>
    [splitNames(name, ","), splitNames(name, " ")].some(
      (steps) => steps.length > 0 && steps.every((step) => isReserved(step) || isNumber(step)),
    );
  const chainNames = new Set([...project.chains.keys()].map(fold));
  const isTaken = (name: string): boolean =>
    isNumber(name) ? isReserved(name) || chainNames.has(name) : isReserved(name) || readsAsSteps(name);

  const names = [...new Set(namesIn(withoutOutranked(user, project)))].filter(isTaken);
  if (names.length === 0) return [];
  const everything = definitionsIn(project);
  const [own, all] = [byName(everything), byName([...definitionsIn(user), ...everything])];
  return names.map((name) => {
    const reached = [...reach([name], all)];
    // A step that is a number may come to mean any of the project's tasks.
    const meant = reached.some(isNumber) ? everything : reached.flatMap((next) => own.get(next) ?? []);
    return { name, content: [...new Set(meant)].map(({ value }) => describe(value)).join("\n") };
  });
}

function namesIn({ tasks, templates, aliases, chains }: Layer): string[] {
  return [...[...tasks, ...templates].flatMap(namesOf), ...[...aliases.keys(), ...chains.keys()].map(fold)];
}

function isNumber(name: string): boolean {
  return /^\d+$/.test(name);
}

/** A template that the user's do-always.json outranks takes nothing, unless the user has one of that name too. */
function withoutOutranked(user: Layer, project: Layer): Layer {
  const outranking = new Set(user.tasks.map(({ name }) => fold(name)));
  for (const { name } of user.templates) outranking.delete(fold(name));
  return { ...project, templates: project.templates.filter(({ name }) => !outranking.has(fold(name))) };
}

function withoutRivalsOf(user: Layer, project: Layer): Layer {
  const except = (own: readonly Task[], tasks: readonly Task[]): Task[] => {
    const names = new Set(own.map(({ name }) => name));
    return tasks.filter(({ name }) => !names.has(name));
  };
  return {
    ...project,
    tasks: except([...user.tasks, ...user.templates], project.tasks),
    templates: except(user.templates, project.templates),
  };
}

function withoutNames(layer: Layer, names: ReadonlySet<string>): Layer {
  if (names.size === 0) return layer;
  const isFree = (name: string): boolean => !names.has(fold(name));
  return {
    ...layer,
    tasks: withNamesOnly(layer.tasks, isFree),
    templates: withNamesOnly(layer.templates, isFree),
    aliases: new Map([...layer.aliases].filter(([alias]) => isFree(alias))),
    chains: new Map([...layer.chains].filter(([name]) => isFree(name))),
  };
}

function definitionsIn({ tasks, templates, aliases, chains }: Layer): Definition[] {
  return [
    ...[...tasks, ...templates].map((task) => ({
      names: namesOf(task),
      leadsTo: [slashCall(task.prompt)?.name ?? []].flat().map(fold),
      value: { ...task, prompt: unpack(task.prompt).body, origin: undefined },
    })),
    ...[...aliases].map(([alias, task]) => ({ names: [fold(alias)], leadsTo: [fold(task)], value: { alias, task } })),
    ...[...chains].map(([chain, saved]) => ({
      names: [fold(chain)],
      leadsTo: saved.steps.flatMap(namesInStep),
      value: { chain, ...saved },
    })),
  ];
}

function namesInStep(step: string): string[] {
  const { before } = splitArgs(step);
  return [step, slashCall(before)?.name ?? before].map(fold);
}

function byName(definitions: readonly Definition[]): Map<string, Definition[]> {
  const index = new Map<string, Definition[]>();
  for (const definition of definitions) {
    for (const name of definition.names) index.set(name, [...(index.get(name) ?? []), definition]);
  }
  return index;
}

function reach(start: readonly string[], definitions: ReadonlyMap<string, readonly Definition[]>): Set<string> {
  const reached = new Set(start);
  // A set's iterator also visits what is added on the way.
  for (const name of reached) {
    for (const next of definitions.get(name)?.flatMap(({ leadsTo }) => leadsTo) ?? []) reached.add(next);
  }
  return reached;
}

/** With sorted keys and no empty lists, so that rearranging the file does not ask again. */
function describe(value: object): string {
  const tidy = (_key: string, inner: unknown): unknown => {
    if (Array.isArray(inner) && inner.length === 0) return undefined;
    return isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  };
  return JSON.stringify(value, tidy, 2);
}
