import type { Menu } from "../domain/tasks/menu.ts";
import type { Task } from "../domain/tasks/task.ts";
import type { Line } from "../domain/text/line.ts";
import type { Markers } from "../domain/text/markers.ts";
import type { Cancel } from "./clock.ts";

export type Level = "info" | "warning" | "error";

export type TaskPick =
  { readonly kind: "task"; readonly task: Task } | { readonly kind: "chain"; readonly steps: readonly Task[] };

/** Text goes in as it is; the adapter makes it safe to display. */
export interface Ui {
  /** Reaches the user in every mode. */
  notify(message: string, level: Level): void;
  /** Shows lines by the prompt, or removes them. */
  setWidget(name: string, lines: readonly Line[] | undefined): void;
  /** Absent where there is no editor and no view. */
  readonly terminal?: Terminal;
}

/** Views open one at a time. They close, as if dismissed, when the session ends. */
export interface Terminal {
  /** Keeps what the user had typed. Until cancelled, `onDiscarded` hears if the text is cleared or replaced. */
  fillEditor(text: string, onDiscarded?: () => void): Cancel;
  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined>;
  showDocument(markdown: string, markers: Markers): Promise<void>;
}
