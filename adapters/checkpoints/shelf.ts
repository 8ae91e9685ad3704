import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { type LeftOut, leftOutOfEither } from "../../domain/checkpoints/left-out.ts";
import { checkpointGone } from "../../domain/checkpoints/wording.ts";
import { jsonOf, replaceFile, scratchPrefix, statOf } from "./disk.ts";
import { isolatedGit, type RunGit, type Runner } from "./run-git.ts";

export interface Snapshot {
  readonly tree: string;
  readonly leftOut: LeftOut;
  /** The user's commit when this content was last seen. */
  readonly head?: string;
}

/** This file outranks every .gitattributes, so bytes are stored and restored as they are. */
const attributes = "* -text -ident !eol !filter !diff !working-tree-encoding\n";
// With a split index, a checkpoint rewrites the entries that changed and not all of them.
const config = `[core]
bare = false
splitIndex = true
longpaths = true
[splitIndex]
sharedIndexExpire = now
[index]
version = 4
`;
const staleLockMs = 5000;
const patience = { retries: 1200, factor: 1.5, minTimeout: 5, maxTimeout: 100 };

/** One project's private git directory. Each checkpoint is a record in `kept/`, and a ref that keeps its tree. */
export class Shelf {
  /** For commands that need no working tree. */
  readonly git: RunGit;

  constructor(
    readonly folder: string,
    private readonly runner: Runner,
  ) {
    this.git = isolatedGit(runner, dirname(folder), { GIT_DIR: folder });
  }

  /** One process at a time. The lock of one that was killed goes stale, and is taken over. */
  async locked<Result>(action: () => Promise<Result>, waits = true): Promise<Result> {
    mkdirSync(dirname(this.folder), { recursive: true, mode: 0o700 });
    const options = { realpath: false, stale: staleLockMs, retries: waits ? patience : 0, onCompromised: () => {} };
    const release = await lockfile.lock(this.folder, options).catch((error) => {
      throw error.code === "ELOCKED" ? new Error("Another Pi is busy with this project's checkpoints.") : error;
    });
    try {
      rmSync(join(this.folder, "index.lock"), { force: true });
      return await action();
    } finally {
      await release().catch(() => undefined);
    }
  }

  async prepare(): Promise<void> {
    if (existsSync(join(this.folder, "kept"))) return;
    this.remove();
    mkdirSync(join(this.folder, "info"), { recursive: true, mode: 0o700 });
    await this.git(["init", "--quiet", "--bare", "--template="]);
    writeFileSync(join(this.folder, "config"), config, { flag: "a" });
    writeFileSync(join(this.folder, "info", "attributes"), attributes);
    // Last, because it marks the directory as complete.
    mkdirSync(join(this.folder, "kept"));
  }

  gitOver(workTree: string): RunGit {
    return isolatedGit(this.runner, workTree, { GIT_DIR: this.folder, GIT_WORK_TREE: workTree });
  }

  keep(id: string, snapshot: Snapshot): void {
    const earlier = jsonOf<Snapshot>(this.recordOf(id));
    const leftOut = earlier ? leftOutOfEither(earlier.leftOut, snapshot.leftOut) : snapshot.leftOut;
    replaceFile(this.refOf(id), `${snapshot.tree}\n`);
    replaceFile(this.recordOf(id), JSON.stringify({ ...snapshot, leftOut }));
    this.markUsed(id);
  }

  /** Counts as a use, so that the start of a long job outlives its middle. */
  open(id: string): Snapshot {
    const snapshot = isId(id) ? jsonOf<Snapshot>(this.recordOf(id)) : undefined;
    if (!snapshot) throw new Error(checkpointGone);
    this.markUsed(id);
    return snapshot;
  }

  list(): { readonly id: string; readonly usedAt: number }[] {
    const ids = existsSync(join(this.folder, "kept")) ? readdirSync(join(this.folder, "kept")).filter(isId) : [];
    return ids.map((id) => ({ id, usedAt: statOf(this.recordOf(id))?.mtimeMs ?? 0 }));
  }

  async drop(ids: readonly string[]): Promise<void> {
    for (const file of ids.flatMap((id) => [this.recordOf(id), this.refOf(id)])) rmSync(file, { force: true });
    if (this.list().length === 0) this.remove();
    else await this.git(["prune", "--expire=now"]);
  }

  /** Removes what processes that were killed left behind before this time. */
  sweep(time: number): void {
    const scratches = readdirSync(this.folder).filter((name) => name.startsWith(scratchPrefix));
    for (const folder of scratches.map((name) => join(this.folder, name))) {
      if ((statOf(folder)?.mtimeMs ?? 0) < time) rmSync(folder, { recursive: true, force: true });
    }
  }

  /** Zero if git cannot read the directory. */
  async bytes(): Promise<number> {
    const counts = await this.git(["count-objects", "-v"]).catch(() => "");
    return [...counts.matchAll(/^size.*: (\d+)$/gm)].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
  }

  private markUsed(id: string): void {
    utimesSync(this.recordOf(id), new Date(), new Date());
  }

  private remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private recordOf(id: string): string {
    return join(this.folder, "kept", id);
  }

  private refOf(id: string): string {
    return join(this.folder, "refs", "tags", id);
  }
}

/** Of a checkpoint or a shelf. Shorter than git's own, so that git never mistakes the ref for an object. */
export function isId(name: string): boolean {
  return /^[\da-f]{24}$/.test(name);
}
