import type { Commit } from "../domain/commits.ts";
import type { Change, LineCount } from "../domain/workspace/facts.ts";

export interface CommitRange {
  /** Hashes. Default: HEAD. */
  readonly from?: readonly string[];
  readonly count: number;
}

/** Refs and history. Outside a repository every answer is empty; any other failure rejects. */
export interface GitHistory {
  /** Undefined on a detached HEAD. A branch with no commit yet has its name. */
  branch(): Promise<string | undefined>;
  /** In the order of `git log`, newest first. Only as much history is walked as the range needs. */
  commits(range: CommitRange): Promise<readonly Commit[]>;
  /** Of `origin`, or else of the first remote by name. */
  remoteUrl(): Promise<string | undefined>;
  /** What is answering these questions here, and why. */
  describe(): Promise<string>;
}

/** The checkout. Reading it never takes git's index lock. Answers and failures are as for `GitHistory`. */
export interface GitWorkingTree {
  root(): Promise<string | undefined>;
  userName(): Promise<string | undefined>;
  changes(): Promise<readonly Change[]>;
  /** Of the files that may differ from the index. */
  lineCounts(): Promise<readonly LineCount[]>;
  /** Adds a pattern to the repository's local exclude file. */
  exclude(pattern: string): Promise<void>;
  /** Whether `git add` passes over this path from the project folder. A .gitignore can overrule `exclude`. */
  ignores(path: string): Promise<boolean>;
}
