import { fold } from "../text/plain-text.ts";
import type { TaskFields } from "./schema.ts";

export interface Task extends Readonly<TaskFields> {
  readonly origin: "built-in" | "user" | "project";
}

export function categoryOf(task: Task): string {
  return fold(task.category ?? "").replace(/(?<=^| )./gu, (initial) => initial.toUpperCase()) || "Other";
}

/** Whether picking the task sends its prompt, rather than putting it in the editor. */
export function runsAtOnce(task: Task): boolean {
  return task.mode ? task.mode !== "fill" : (task.autoRun ?? categoryOf(task) === "Plan");
}
