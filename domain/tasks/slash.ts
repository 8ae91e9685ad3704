import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";
import { pack, unpack } from "./expansion.ts";
import type { Task } from "./task.ts";

/** What each name after a slash stands for: a template or a skill, or why it cannot be used. */
export type SlashNames = ReadonlyMap<string, Task | Refusal>;

export interface SlashCall {
  readonly name: string;
  readonly typed: string;
}

/** Reads `/name and the rest`. A path such as `/etc/hosts` is not a name. */
export function slashCall(text: string): SlashCall | undefined {
  const [, name, typed = ""] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text) ?? [];
  return name === undefined ? undefined : { name, typed };
}

/** The template or skill as a task, as if the user had typed the call. */
export function calledTask({ name, typed }: SlashCall, known: SlashNames): Task | Refusal {
  const called = known.get(name) ?? [...known].find(([other]) => fold(other) === fold(name))?.[1];
  if (!called) {
    const usable = [...known].flatMap(([other, task]) => (isRefusal(task) ? [] : `/${other}`));
    const hint = didYouMean(`/${name}`, usable) || " To send it as plain text, put something before the slash.";
    return refuse(`There is no prompt template or skill "/${name}".${hint}`);
  }
  if (isRefusal(called)) return called;
  const { skill, body } = unpack(called.prompt);
  return { ...called, prompt: pack(skill === undefined ? { typed, body } : { skill, body: typed.trim() }) };
}

/** Expands a prompt that names a template or a skill. What that forbids, the task may not do unless it says so. */
export function withCallExpanded(task: Task, known: SlashNames): Task {
  const call = slashCall(task.prompt);
  if (!call) return task;
  const called = calledTask(call, known);
  if (isRefusal(called)) return { ...task, problem: called.reason };
  const { prompt, readOnly, neverPushes, problem = fieldProblem(called) } = called;
  return { readOnly, neverPushes, ...task, prompt, problem };
}

/** Why the task cannot run at all, if its prompt file or what its prompt names is at fault. */
export function whyUnfit(task: Task): Refusal | undefined {
  const problem = task.problem ?? fieldProblem(task);
  return problem === undefined ? undefined : refuse(`"${task.name}" cannot run. ${problem}`);
}

function fieldProblem({ invalidField, file }: Task): string | undefined {
  return invalidField && file && `Fix "${invalidField}" in ${file} first.`;
}
