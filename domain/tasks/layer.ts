import type { Refusal } from "../refusal.ts";
import { fold } from "../text/plain-text.ts";
import type { Task } from "./task.ts";
import type { TaskFile } from "./task-file.ts";

/** The Markdown files of one owner. */
export interface PromptFiles {
  readonly templates: readonly Task[];
  readonly skills: readonly Task[];
  /** Commands, and files that cannot be read, each with the reason why naming it is refused. */
  readonly unusable: ReadonlyMap<string, Refusal>;
}

export const noPromptFiles: PromptFiles = { templates: [], skills: [], unusable: new Map() };

/** All that one owner has defined: the user, or the project. */
export interface Layer extends TaskFile, PromptFiles {}

export interface Layers {
  readonly user: Layer;
  readonly project: Layer;
}

/** The task's name and aliases, folded. */
export function namesOf({ name, aliases = [] }: Task): string[] {
  return [name, ...aliases].map(fold);
}

/** Drops each task whose name is not free, and each alias that is not. */
export function withNamesOnly(tasks: readonly Task[], isFree: (name: string) => boolean): Task[] {
  return tasks.filter(({ name }) => isFree(name)).map((task) => ({ ...task, aliases: task.aliases?.filter(isFree) }));
}
