import type { Checkpoint, FileChange, FileDiff } from "../domain/checkpoints/changes.ts";

/**
 * Copies of the project's files, without those that are ignored, too large or in a nested repository.
 * Paths are relative to `root()`, with forward slashes, and are never patterns.
 * Failures reject, with a message fit for the user. So does an id that has been pruned.
 */
export interface Checkpoints {
  /** The top of the working tree, or the project folder outside git. */
  root(): Promise<string>;
  take(): Promise<Checkpoint>;
  /** Sorted by path. A file that either checkpoint left out is no change: nothing is known of it there. */
  changes(from: string, to: string): Promise<readonly FileChange[]>;
  diff(from: string, to: string): Promise<readonly FileDiff[]>;
  /** The text files among these that exist there. */
  read(id: string, paths: readonly string[]): Promise<ReadonlyMap<string, string>>;
  /**
   * Makes these paths as they were there: content, mode, link, or absent. It never writes through a link.
   * It rejects, having changed nothing, if that checkpoint left one out, or a file that no checkpoint holds would be lost.
   */
  restore(id: string, paths: readonly string[]): Promise<void>;
}
