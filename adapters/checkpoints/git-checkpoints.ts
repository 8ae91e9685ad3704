import type { Checkpoint, FileChange, FileDiff } from "../../domain/checkpoints/changes.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { Project } from "../../ports/project.ts";
import type { CheckpointStore } from "./checkpoint-store.ts";
import type { Retention } from "./prune.ts";
import type { Runner } from "./run-git.ts";

/** Git trees in a private directory in the agent folder. The code is loaded, and the project found, on first use. */
export class GitCheckpoints implements Checkpoints {
  private opened: CheckpointStore | undefined;

  constructor(
    private readonly project: Project,
    private readonly runner: Runner,
    private readonly retention?: Retention,
  ) {}

  async root(): Promise<string> {
    return (await this.store()).root();
  }

  async take(): Promise<Checkpoint> {
    return (await this.store()).take();
  }

  async changes(from: string, to: string): Promise<readonly FileChange[]> {
    return (await this.store()).changes(from, to);
  }

  async diff(from: string, to: string): Promise<readonly FileDiff[]> {
    return (await this.store()).diff(from, to);
  }

  async read(id: string, paths: readonly string[]): Promise<ReadonlyMap<string, string>> {
    return (await this.store()).read(id, paths);
  }

  async restore(id: string, paths: readonly string[]): Promise<void> {
    return (await this.store()).restore(id, paths);
  }

  private async store(): Promise<CheckpointStore> {
    if (this.opened?.isCurrent()) return this.opened;
    const { openStore } = await import("./checkpoint-store.ts");
    this.opened = await openStore(this.project, this.runner, this.retention);
    return this.opened;
  }
}
