import { join } from "node:path";
import type { StepFile } from "../../domain/checkpoints/step-commit.ts";
import type { StepCommit } from "../../ports/step-commits.ts";
import type { CheckpointStore } from "./checkpoint-store.ts";
import { statOf, withScratchFolder } from "./disk.ts";
import type { Repository } from "./project-site.ts";
import { checkOut } from "./put-back.ts";
import { asInput, type GitOptions, narrowedTo, versionsOf } from "./run-git.ts";
import type { Snapshot } from "./shelf.ts";
import { obstacleFinder } from "./survey.ts";

type Versions = ReadonlyMap<string, string>;

const literally = { GIT_LITERAL_PATHSPECS: "1" };
/** An index of our own must leave no shared part in the user's repository, nor ask their file monitor. */
export const ownIndex = ["-c", "core.splitIndex=false", "-c", "core.fsmonitor="];

/** The files that a step changed, as the user's git sees them: after its filters and line-ending rules. */
export class StepFiles {
  constructor(
    private readonly store: CheckpointStore,
    private readonly repository: Repository,
    readonly paths: readonly string[],
  ) {}

  async describe(step: StepCommit, head: string | undefined): Promise<StepFile[]> {
    const { store, paths } = this;
    const [jobStart, stepStart] = [store.shelf.open(step.jobStart), store.shelf.open(step.from)];
    const [diskAtJob, commitAtJob] = [await this.inSnapshot(jobStart), await this.inCommit(jobStart.head)];
    const [diskAtStep, commitAtStep] = [await this.inSnapshot(stepStart), await this.inCommit(stepStart.head)];
    const edited = new Set((await store.changes(step.to, (await store.take()).id)).map(({ path }) => path));
    const [onDisk, staged, committed] = await Promise.all([
      this.inFolder(store.site.root, head),
      this.staged(),
      this.inCommit(head),
    ]);
    return paths.map((path) => ({
      path,
      atJobStart: { onDisk: diskAtJob.get(path), committed: commitAtJob.get(path) },
      atStepStart: { onDisk: diskAtStep.get(path), committed: commitAtStep.get(path) },
      onDisk: onDisk.get(path),
      staged: staged.get(path),
      committed: committed.get(path),
      isEditedSinceStep: edited.has(path),
    }));
  }

  async inCommit(commit: string | undefined): Promise<Versions> {
    return commit === undefined ? new Map() : this.list(["ls-tree", "-r", commit]);
  }

  async staged(): Promise<Versions> {
    const versions = new Map(await this.list(["ls-files", "--stage"]));
    // `git add -N` stages a name and no content. Only this comparison calls such a file added.
    const args = ["diff-files", "-z", "--name-only", "--diff-filter=A", ...narrowedTo(this.paths)];
    for (const path of (await this.repository.git(args, { env: literally })).split("\0")) versions.delete(path);
    return versions;
  }

  /** Makes the paths in an index as they are in the folder. */
  async stage(folder: string, env: GitOptions["env"], ...options: string[]): Promise<void> {
    const update = (paths: readonly string[], ...mode: string[]): Promise<string> =>
      this.repository.git(["-C", folder, ...ownIndex, "update-index", ...mode, "-z", "--stdin"], {
        env,
        input: asInput(paths),
      });
    const obstacleAbove = obstacleFinder(folder);
    const isGone = (path: string): boolean =>
      obstacleAbove(path) !== undefined || (statOf(join(folder, path))?.isDirectory() ?? true);
    await update(this.paths.filter(isGone), "--force-remove");
    const present = this.paths.filter((path) => !isGone(path));
    await update(present, "--add", "--replace", ...options);
  }

  private inSnapshot({ tree, head }: Snapshot): Promise<Versions> {
    const { shelf } = this.store;
    return withScratchFolder(shelf.folder, async (folder) => {
      const held = versionsOf(await shelf.git(["ls-tree", "-r", "-z", tree, ...narrowedTo(this.paths)]));
      const present = this.paths.filter((path) => held.has(path));
      await checkOut(shelf, tree, present, folder);
      return this.inFolder(folder, head);
    });
  }

  /** Hashes only: the user's repository gains no object. `base` supplies the attributes that the folder lacks. */
  private inFolder(folder: string, base: string | undefined): Promise<Versions> {
    return withScratchFolder(this.store.shelf.folder, async (scratch) => {
      const env = { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(scratch, "index") };
      await this.repository.git([...ownIndex, "read-tree", base ?? "--empty"], { env });
      await this.stage(folder, env, "--info-only");
      return this.list(["ls-files", "--stage"], { GIT_INDEX_FILE: env.GIT_INDEX_FILE });
    });
  }

  private async list([command = "", ...args]: readonly string[], env: GitOptions["env"] = {}): Promise<Versions> {
    const all = [...ownIndex, command, "-z", ...args, ...narrowedTo(this.paths)];
    return versionsOf(await this.repository.git(all, { env: { ...literally, ...env } }));
  }
}
