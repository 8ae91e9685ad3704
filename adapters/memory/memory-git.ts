import { posix } from "node:path";
import picomatch from "picomatch/posix.js";
import type { Commit } from "../../domain/commits.ts";
import type { Change, LineCount } from "../../domain/workspace/facts.ts";
import type { CommitRange, GitHistory, GitWorkingTree } from "../../ports/git.ts";

export interface RepositoryState {
  /** Undefined means that there is no repository. */
  root?: string;
  branch?: string;
  /** Newest first. */
  commits?: readonly Commit[];
  remoteUrl?: string;
  userName?: string;
  changes?: readonly Change[];
  lineCounts?: readonly LineCount[];
}

/** Answers from `state`, which the caller may change at any time. */
export class MemoryGit implements GitHistory, GitWorkingTree {
  private readonly excluded: string[] = [];

  constructor(readonly state: RepositoryState = {}) {}

  async branch(): Promise<string | undefined> {
    return this.state.branch;
  }

  async commits({ from, count }: CommitRange): Promise<readonly Commit[]> {
    const { commits = [] } = this.state;
    const start = from ? commits.findIndex(({ hash }) => from.includes(hash)) : 0;
    return commits.slice(start, start + count);
  }

  async describe(): Promise<string> {
    return "a repository in memory";
  }

  async remoteUrl(): Promise<string | undefined> {
    return this.state.remoteUrl;
  }

  async root(): Promise<string | undefined> {
    return this.state.root;
  }

  async userName(): Promise<string | undefined> {
    return this.state.userName;
  }

  async changes(): Promise<readonly Change[]> {
    return this.state.changes ?? [];
  }

  async lineCounts(): Promise<readonly LineCount[]> {
    return this.state.lineCounts ?? [];
  }

  async exclude(pattern: string): Promise<void> {
    if (this.state.root !== undefined) this.excluded.push(pattern);
  }

  async ignores(path: string): Promise<boolean> {
    return picomatch(this.excluded)(posix.basename(path));
  }
}
