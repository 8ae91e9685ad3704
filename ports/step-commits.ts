import type { Refusal } from "../domain/refusal.ts";

/** `from`, `to` and `jobStart` are checkpoint ids: before the step, after it, and before the job. */
export interface StepCommit {
  readonly from: string;
  readonly to: string;
  readonly jobStart: string;
  readonly title: string;
  /** The files that are the step's own work. By default, all that differ between `from` and `to`. */
  readonly paths?: readonly string[];
}

export type CommitOutcome =
  | { readonly kind: "committed"; readonly hash: string }
  /** The step changed nothing, or its changes were committed by someone else, such as the model. */
  | { readonly kind: "nothing" }
  | Refusal;

export interface StepCommits {
  /**
   * One commit of the step's changes alone, through the user's git and hooks. Other staged and unstaged work stays.
   * Every failure is a refusal. Calling it again, as after a kill, gives the same commit and makes no other.
   */
  commit(step: StepCommit): Promise<CommitOutcome>;
}
