import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Checkpoint, FileChange, FileDiff } from "../../domain/checkpoints/changes.ts";
import { isProjectPath } from "../../domain/checkpoints/paths.ts";
import { notAProject, outsideProject } from "../../domain/checkpoints/wording.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { Project } from "../../ports/project.ts";
import { Capture, type Captured } from "./capture.ts";
import { changesBetween, diffsBetween, textsIn } from "./compare.ts";
import { jsonOf, pathWithin } from "./disk.ts";
import { locate, realPath, type Site } from "./project-site.ts";
import { dayMs, defaultRetention, prune, type Retention } from "./prune.ts";
import { putBack } from "./put-back.ts";
import type { Runner } from "./run-git.ts";
import { Shelf } from "./shelf.ts";

const storeName = "cadence-checkpoints";
/** The share of the disk limit that may be added before it is checked again. */
const growthBetweenPrunings = 0.05;

export async function openStore(
  project: Project,
  runner: Runner,
  retention: Retention = defaultRetention,
): Promise<CheckpointStore> {
  mkdirSync(project.agentDir, { recursive: true });
  return new CheckpointStore(await locate(project, runner), realPath(project.agentDir), runner, retention);
}

/** The checkpoints of one project, as it was found when the store was opened. */
export class CheckpointStore implements Checkpoints {
  readonly shelf: Shelf;
  private readonly capture: Capture;
  private readonly hadGit: boolean;

  constructor(
    readonly site: Site,
    agentDir: string,
    private readonly runner: Runner,
    private readonly retention: Retention,
  ) {
    this.shelf = new Shelf(join(agentDir, storeName, idOf(site.root)), runner);
    this.capture = new Capture(site, this.shelf, agentFilesIn(site.root, agentDir));
    this.hadGit = existsSync(join(site.root, ".git"));
  }

  /** False once the folder has become a repository, or ceased to be one. */
  isCurrent(): boolean {
    return existsSync(join(this.site.root, ".git")) === this.hadGit;
  }

  async root(): Promise<string> {
    return this.site.root;
  }

  async take(): Promise<Checkpoint> {
    const { id, tooLarge, bytes } = await this.shelf.locked(() => this.captureAndKeep());
    // The checkpoint is good even if there is no pruning this time.
    await this.pruneIfDue(id, bytes).catch(() => undefined);
    return { id, tooLarge };
  }

  async changes(from: string, to: string): Promise<readonly FileChange[]> {
    return changesBetween(this.shelf.git, this.shelf.open(from), this.shelf.open(to));
  }

  async diff(from: string, to: string): Promise<readonly FileDiff[]> {
    return diffsBetween(this.shelf.git, this.shelf.open(from), this.shelf.open(to));
  }

  async read(id: string, paths: readonly string[]): Promise<ReadonlyMap<string, string>> {
    return textsIn(this.shelf.git, this.shelf.open(id).tree, paths.filter(isProjectPath));
  }

  async restore(id: string, paths: readonly string[]): Promise<void> {
    await this.shelf.locked(async () => {
      const target = this.shelf.open(id);
      const stray = paths.find((path) => !isProjectPath(path));
      if (stray !== undefined) throw new Error(outsideProject(stray));
      await putBack(this.site, this.shelf, { now: await this.captureAndKeep(), target, paths });
    });
  }

  private async captureAndKeep(): Promise<Captured & Checkpoint> {
    if (this.site.isHome) throw new Error(notAProject(this.site.root));
    const captured = await this.capture.run();
    const { tree, leftOut, head, tooLarge } = captured;
    const id = idOf([tree, ...tooLarge].join("\0"));
    this.shelf.keep(id, { tree, leftOut, head });
    return { ...captured, id };
  }

  private async pruneIfDue(newest: string, addedBytes: number): Promise<void> {
    const file = join(dirname(this.shelf.folder), "pruned.json");
    const last = jsonOf<{ at: number; grown: number }>(file) ?? { at: 0, grown: 0 };
    const grown = last.grown + addedBytes;
    const isDue = Math.abs(Date.now() - last.at) > dayMs || grown > this.retention.maxBytes * growthBetweenPrunings;
    if (isDue) await prune(this.shelf, newest, this.retention, this.runner);
    writeFileSync(file, JSON.stringify(isDue ? { at: Date.now(), grown: 0 } : { ...last, grown }));
  }
}

function idOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

/** The agent folder holds keys, sessions and this store. If it is the project itself, the rest of it is copied. */
function agentFilesIn(root: string, agentDir: string): Set<string> {
  const path = pathWithin(root, agentDir);
  if (path === undefined) return new Set();
  return new Set(path === "" ? [storeName, "sessions", "auth.json"] : [path]);
}
