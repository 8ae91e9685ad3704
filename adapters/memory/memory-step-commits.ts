import { createHash } from "node:crypto";
import { commitSubject, pathsToCommit } from "../../domain/checkpoints/step-commit.ts";
import { commitFailed, heldOtherWork, heldUserWork, notCommitted } from "../../domain/checkpoints/wording.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { CommitOutcome, StepCommit, StepCommits } from "../../ports/step-commits.ts";

export interface MemoryCommit extends StepCommit {
  readonly hash: string;
  readonly paths: readonly string[];
}

export class MemoryStepCommits implements StepCommits {
  /** Files that held uncommitted work of the user's when the job began. */
  readonly uncommitted = new Set<string>();
  /** While it is set, a hook fails with this output. */
  hookFailure: string | undefined;
  /** Files with changes of a step that was refused. */
  private readonly leftOver = new Set<string>();

  /** `commits` is oldest first. Handing it to a new instance is a restart. */
  constructor(
    private readonly checkpoints: Checkpoints,
    readonly commits: MemoryCommit[] = [],
  ) {}

  commit(step: StepCommit): Promise<CommitOutcome> {
    return this.attempt(step).catch((error) => notCommitted(messageOf(error)));
  }

  private async attempt(step: StepCommit): Promise<CommitOutcome> {
    const paths = pathsToCommit(await this.checkpoints.changes(step.from, step.to), step.paths);
    if (paths.length === 0) return { kind: "nothing" };
    const last = this.commits.at(-1);
    if (last?.from === step.from && last.to === step.to) return { kind: "committed", hash: last.hash };
    const theirs = paths.filter((path) => this.uncommitted.has(path));
    if (theirs.length > 0) return heldUserWork(theirs);
    const earlier = new Set((await this.checkpoints.changes(step.jobStart, step.from)).map(({ path }) => path));
    const mixed = paths.filter((path) => earlier.has(path) && this.leftOver.has(path));
    if (mixed.length > 0) return heldOtherWork(mixed);
    if (this.hookFailure !== undefined) {
      for (const path of paths) this.leftOver.add(path);
      return commitFailed(this.hookFailure);
    }
    for (const path of paths) this.leftOver.delete(path);
    const hash = createHash("sha1").update(`${last?.hash} ${step.to}`).digest("hex");
    this.commits.push({ ...step, title: commitSubject(step.title), hash, paths });
    return { kind: "committed", hash };
  }
}
