import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { commitSubject, isUncommitted, obstacleToCommit, pathsToCommit } from "../../domain/checkpoints/step-commit.ts";
import { commitFailed, indexNotUpdated, notCommitted } from "../../domain/checkpoints/wording.ts";
import { messageOf } from "../../domain/refusal.ts";
import { plainText } from "../../domain/text/plain-text.ts";
import type { Project } from "../../ports/project.ts";
import type { CommitOutcome, StepCommit } from "../../ports/step-commits.ts";
import { type CheckpointStore, openStore } from "./checkpoint-store.ts";
import { withScratchFolder } from "./disk.ts";
import { headOf, type Repository } from "./project-site.ts";
import { asInput, GitFailure, ifAny, lineOf, type Runner, recordsOf } from "./run-git.ts";
import { ownIndex, StepFiles } from "./step-files.ts";

const hookTimeoutMs = 600_000;
const keptOutput = 4000;
/** Files in the git directory that mean a commit now would conclude, or disturb, something else. */
const underWay = {
  MERGE_HEAD: "a merge is under way. Finish it",
  CHERRY_PICK_HEAD: "a cherry-pick is under way. Finish it",
  REVERT_HEAD: "a revert is under way. Finish it",
  "rebase-merge": "a rebase is under way. Finish it",
  "rebase-apply": "a rebase is under way. Finish it",
  "index.lock": "another git holds index.lock. If none is running, delete that file",
};

export async function commitStep(project: Project, runner: Runner, step: StepCommit): Promise<CommitOutcome> {
  const store = await openStore(project, runner);
  const paths = pathsToCommit(await store.changes(step.from, step.to), step.paths);
  if (paths.length === 0) return { kind: "nothing" };
  const { repository } = store.site;
  if (!repository) return notCommitted(`${store.site.root} has no git repository of its own. Run "git init" there.`);
  return new Committer(store, repository, step, new StepFiles(store, repository, paths)).run();
}

/**
 * Commits from an index of its own, so a failing hook or a kill leaves the user's as it was.
 * The reflog names the step, which lets a second call find the commit with no mark in its message.
 */
class Committer {
  private readonly reflogAction: string;

  constructor(
    private readonly store: CheckpointStore,
    private readonly repository: Repository,
    private readonly step: StepCommit,
    private readonly files: StepFiles,
  ) {
    this.reflogAction = `commit (cadence ${step.from}..${step.to})`;
  }

  async run(): Promise<CommitOutcome> {
    const earlier = await this.findCommit();
    if (earlier !== undefined && (await this.stillHolds(earlier))) return this.finish(earlier, []);
    const [, busy] = Object.entries(underWay).find(([name]) => existsSync(join(this.repository.gitDir, name))) ?? [];
    if (busy !== undefined) return notCommitted(`${busy}, and commit by hand.`);

    const head = await headOf(this.repository);
    const described = await this.files.describe(this.step, head);
    const obstacle = obstacleToCommit(described);
    if (obstacle) return obstacle;
    const pending = described.filter(isUncommitted).map(({ path }) => path);
    if (pending.length === 0) return { kind: "nothing" };

    const failure = await this.commit(head, new StepFiles(this.store, this.repository, pending)).catch(outputOf);
    // Git may fail after it has committed, as when a post-commit hook runs out of time.
    const hash = failure === undefined ? await headOf(this.repository) : await this.findCommit();
    if (hash !== undefined && (failure === undefined || hash !== earlier)) return this.finish(hash, pending);
    return commitFailed(failure ?? "");
  }

  private commit(head: string | undefined, files: StepFiles): Promise<undefined> {
    const { git, gitDir } = this.repository;
    return withScratchFolder(this.store.shelf.folder, async (scratch) => {
      const env = { GIT_INDEX_FILE: join(scratch, "index") };
      // A copy keeps the marks of a sparse checkout, and spares git from reading every file again.
      if (existsSync(join(gitDir, "index")))
        cpSync(join(gitDir, "index"), env.GIT_INDEX_FILE, { preserveTimestamps: true });
      await git([...ownIndex, "read-tree", ...(head ? ["--reset", head] : ["--empty"])], { env });
      // Entering the step's files afresh clears the marks that would hide their changes, such as assume-unchanged.
      const committed = await files.inCommit(head);
      const entries = files.paths.flatMap((path) => (committed.has(path) ? `${committed.get(path)}\t${path}` : []));
      await git([...ownIndex, "update-index", "-z", "--index-info"], { env, input: asInput(entries) });
      await files.stage(this.store.site.root, env);
      const options = ["--quiet", "--cleanup=whitespace", "--file=-"];
      await git([...ownIndex, "-c", "core.logAllRefUpdates=true", "commit", ...options], {
        env: { ...env, GIT_REFLOG_ACTION: this.reflogAction },
        input: commitSubject(this.step.title),
        timeoutMs: hookTimeoutMs,
      });
      return undefined;
    });
  }

  private async findCommit(): Promise<string | undefined> {
    if ((await headOf(this.repository)) === undefined) return undefined;
    const search = ["--walk-reflogs", "--fixed-strings", `--grep-reflog=${this.reflogAction}`, "--max-count=1"];
    const hash = await this.repository.git(["log", "--no-show-signature", "--format=%H", ...search, "HEAD", "--"]);
    return lineOf(hash) || undefined;
  }

  /** False if the commit has been reset away, or a later one has changed its files. */
  private async stillHolds(hash: string): Promise<boolean> {
    if ((await ifAny(this.repository.git(["merge-base", "--is-ancestor", hash, "HEAD"]))) === undefined) return false;
    const [then, now] = await Promise.all([this.files.inCommit(hash), this.files.inCommit("HEAD")]);
    return this.files.paths.every((path) => then.get(path) === now.get(path));
  }

  /** Brings the user's index up to the commit: for `own`, and for its other files if nothing else is staged in them. */
  private async finish(hash: string, own: readonly string[]): Promise<CommitOutcome> {
    const { git } = this.repository;
    try {
      const changed = recordsOf(await git(["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", hash]));
      const files = new StepFiles(this.store, this.repository, changed);
      const parent = await ifAny(git(["rev-parse", "--quiet", "--verify", `${hash}^`]));
      const [before, staged] = await Promise.all([files.inCommit(parent), files.staged()]);
      const behind = new Set([...own, ...changed.filter((path) => staged.get(path) === before.get(path))]);
      if (behind.size > 0) {
        const options = { env: { GIT_LITERAL_PATHSPECS: "1" }, input: asInput([...behind]) };
        await git(["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD"], options);
      }
      return { kind: "committed", hash };
    } catch (error) {
      return indexNotUpdated(hash, messageOf(error));
    }
  }
}

function outputOf(error: unknown): string {
  return plainText(error instanceof GitFailure ? error.output : messageOf(error))
    .trim()
    .slice(-keptOutput);
}
