import { notCommitted } from "../../domain/checkpoints/wording.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { Project } from "../../ports/project.ts";
import type { CommitOutcome, StepCommit, StepCommits } from "../../ports/step-commits.ts";
import type { Runner } from "./run-git.ts";

/** Commits the changes between two of `GitCheckpoints`' checkpoints. The code is loaded on first use. */
export class GitStepCommits implements StepCommits {
  constructor(
    private readonly project: Project,
    private readonly runner: Runner,
  ) {}

  async commit(step: StepCommit): Promise<CommitOutcome> {
    try {
      const { commitStep } = await import("./commit-step.ts");
      return await commitStep(this.project, this.runner, step);
    } catch (error) {
      return notCommitted(messageOf(error));
    }
  }
}
