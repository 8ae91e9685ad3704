import type { FileDiff } from "../domain/checkpoints/changes.ts";
import type { Commit, CommitPage } from "../domain/commits.ts";
import type { PlanReview, ReviewChoice } from "../domain/plans/review.ts";
import type { Offered } from "../domain/proposals/state.ts";
import type { ChosenItem } from "../domain/proposals/wording.ts";
import type { Question } from "../domain/questions/questions.ts";
import type { Refusal } from "../domain/refusal.ts";
import type { Menu } from "../domain/tasks/menu.ts";
import type { Task } from "../domain/tasks/task.ts";
import type { Line } from "../domain/text/line.ts";
import type { Markers } from "../domain/text/markers.ts";
import type { Cancel } from "./clock.ts";

export type Level = "info" | "warning" | "error";

export interface Document {
  readonly format: "markdown" | "text" | "diff";
  readonly text: string;
}

/** Text goes in as it is; the adapter makes it safe to display. */
export interface Ui {
  /** Reaches the user in every mode. */
  notify(message: string, level: Level): void;
  /** Shows lines above the prompt, or below it, or removes them. */
  setWidget(name: string, lines: readonly Line[] | undefined, place?: "below"): void;
  setStatus(name: string, text: string | undefined): void;
  /** Absent where there is no one to ask. */
  readonly dialogs?: Dialogs;
  /** Absent where there is no editor and no view. */
  readonly terminal?: Terminal;
}

/** Choices that do not hold the user up. */
export interface Offer {
  readonly title: string;
  readonly options: readonly string[];
  /** When the first option will be taken, to show a countdown. The caller keeps the timer. */
  readonly deadline?: number;
  /** The user has begun to choose, so the countdown is over. */
  onEngaged(): void;
  /** Undefined when the user dismissed it or went on to something else. */
  onChoice(index: number | undefined): void;
}

export interface ConfirmOptions {
  /** For what deletes or cannot be undone: No is selected first. */
  readonly isRisky?: boolean;
}

/** Dialogs and views close, as if dismissed, when the session ends. */
export interface Dialogs {
  choose(title: string, options: readonly string[], details?: string): Promise<number | undefined>;
  confirm(question: string, details?: Document, options?: ConfirmOptions): Promise<boolean>;
  /** For each question, the label of an option or what the user typed. Without it, `choose` is used. It may close once `isOutdated`. */
  ask?(questions: readonly Question[], isOutdated?: () => boolean): Promise<readonly string[] | undefined>;
  offer(offer: Offer): Cancel;
}

export type TaskPick =
  { readonly kind: "task"; readonly task: Task } | { readonly kind: "chain"; readonly steps: readonly Task[] };

export interface CommitPages {
  /** Shows what is known of a page at once, and again as more is found, until cancelled. Pages count from 0. */
  watch(filter: string, index: number, show: (page: CommitPage) => void): Cancel;
}

/** Views open one at a time, and give way to a user who is typing, who may send a message before answering. */
export interface Terminal {
  /** Keeps what the user had typed. Until cancelled, `onDiscarded` hears if something else takes its place. */
  fillEditor(text: string, onDiscarded?: () => void): Cancel;
  /** Whether the user is typing, has a draft in the editor, or has something else open. */
  isUserBusy(): boolean;
  /** Opens the file in the user's own editor, and resolves when that exits. */
  editFile(path: string): Promise<Refusal | undefined>;
  showDocument(document: Document, markers?: Markers): Promise<void>;
  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined>;
  pickCommits(pages: CommitPages, markers: Markers): Promise<readonly Commit[] | undefined>;
  pickItems(offered: Offered, markers: Markers): Promise<readonly ChosenItem[] | undefined>;
  showChanges?(title: string, files: readonly FileDiff[], markers?: Markers): Promise<void>;
  /** Shows the receipt of a job that needs review. Undefined if the user leaves it as it is. */
  reviewResult?(receipt: string, markers?: Markers): Promise<"diff" | "accept" | undefined>;
  /** Esc is the choice to keep planning. Undefined only if the session ends, or the view fails. Without it, `offer` is used. */
  reviewPlan?(review: PlanReview, markers?: Markers): Promise<ReviewChoice | undefined>;
  /** Rings the bell and sends a desktop notification, for a user who is looking elsewhere. */
  alert?(text: string): void;
}
