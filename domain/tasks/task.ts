import { fold } from "../text/plain-text.ts";
import type { TaskFields } from "./schema.ts";

export interface Task extends Readonly<TaskFields> {
  readonly origin: "built-in" | "user" | "project";
  /** A field without which the task must not run, such as `readOnly`, that could not be read. */
  readonly invalidField?: string;
  /** Why the template or skill that its prompt names cannot be used. */
  readonly problem?: string;
  /** The Markdown file that it comes from. */
  readonly file?: string;
  /** As a step of a chain, its own arguments. Even when empty, they take the place of the chain's. */
  readonly args?: string;
  /** It is checked by the project's own command of this kind, if there is one. */
  readonly projectCheck?: "test" | "build";
}

export function categoryOf(task: Task): string {
  return fold(task.category ?? "").replace(/(?<=^| )./gu, (initial) => initial.toUpperCase()) || "Other";
}

/** Whether picking the task sends its prompt, rather than putting it in the editor. */
export function runsAtOnce(task: Task): boolean {
  return task.mode ? task.mode !== "fill" : (task.autoRun ?? categoryOf(task) === "Plan");
}

/** Whether a run of the task on its own ends in the questionnaire. */
export function asksForPlan(task: Task, byDefault: boolean): boolean {
  if (task.mode) return task.mode === "plan";
  return runsAtOnce(task) && categoryOf(task) === "Plan" && (task.questionnaire ?? byDefault);
}
