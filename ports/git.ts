import type { Change, Commit, LineCount } from "../domain/workspace/facts.ts";

/** Refs and history. Outside a repository every answer is empty; any other failure rejects. */
export interface GitHistory {
  /** Undefined on a detached HEAD. A branch with no commit yet has its name. */
  branch(): Promise<string | undefined>;
  lastCommit(): Promise<Commit | undefined>;
  /** Of `origin`, or else of the first remote by name. */
  remoteUrl(): Promise<string | undefined>;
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
