import { createHash } from "node:crypto";
import { posix } from "node:path";
import { structuredPatch } from "diff";
import {
  type Checkpoint,
  type FileChange,
  type FileDiff,
  isBinary,
  maxFileBytes,
  withPatch,
} from "../../domain/checkpoints/changes.ts";
import { isProjectPath } from "../../domain/checkpoints/paths.ts";
import { checkpointGone, inTheWay, neverHeld, outsideProject } from "../../domain/checkpoints/wording.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { MemoryFileSystem } from "./memory-file-system.ts";

export interface MemorySnapshot {
  readonly texts: ReadonlyMap<string, string>;
  readonly tooLarge: readonly string[];
}

/** It has no ignore rules. Deleting from `store` prunes, and handing it to a new instance is a restart. */
export class MemoryCheckpoints implements Checkpoints {
  /** While it is set, `take` rejects with this message. */
  failure: string | undefined;

  constructor(
    private readonly files: MemoryFileSystem,
    private readonly folder: string,
    readonly store: Map<string, MemorySnapshot> = new Map(),
  ) {}

  async root(): Promise<string> {
    return this.folder;
  }

  async take(): Promise<Checkpoint> {
    if (this.failure !== undefined) throw new Error(this.failure);
    const texts = new Map<string, string>();
    const tooLarge: string[] = [];
    for (const file of [...this.files.texts.keys()].sort()) {
      const [path, text = ""] = [posix.relative(this.folder, file), this.files.texts.get(file)];
      if (!isProjectPath(path)) continue;
      if (Buffer.byteLength(text) > maxFileBytes) tooLarge.push(path);
      else texts.set(path, text);
    }
    const id = createHash("sha1")
      .update(JSON.stringify([[...texts], tooLarge]))
      .digest("hex");
    this.store.set(id, { texts, tooLarge });
    return { id, tooLarge };
  }

  async changes(from: string, to: string): Promise<readonly FileChange[]> {
    return (await this.diff(from, to)).map(({ patch: _, ...change }) => change);
  }

  async diff(from: string, to: string): Promise<readonly FileDiff[]> {
    const [before, after] = [this.open(from), this.open(to)];
    const leftOut = new Set([...before.tooLarge, ...after.tooLarge]);
    return [...new Set([...before.texts.keys(), ...after.texts.keys()])]
      .filter((path) => !leftOut.has(path) && before.texts.get(path) !== after.texts.get(path))
      .sort()
      .map((path) => compare(path, before.texts.get(path), after.texts.get(path)));
  }

  async read(id: string, paths: readonly string[]): Promise<ReadonlyMap<string, string>> {
    const wanted = new Set(paths);
    return new Map([...this.open(id).texts].filter(([path, text]) => wanted.has(path) && !isBinary(text)));
  }

  async restore(id: string, paths: readonly string[]): Promise<void> {
    const { texts, tooLarge } = this.open(id);
    const stray = paths.find((path) => !isProjectPath(path));
    if (stray !== undefined) throw new Error(outsideProject(stray));
    const unknown = paths.filter((path) => tooLarge.includes(path));
    if (unknown.length > 0) throw new Error(neverHeld(unknown));
    const unsaved = (await this.take()).tooLarge.filter((path) => paths.includes(path));
    if (unsaved.length > 0) throw new Error(inTheWay(unsaved));
    for (const path of paths) {
      const [file, text] = [posix.join(this.folder, path), texts.get(path)];
      this.files.texts.delete(file);
      if (text !== undefined) this.files.texts.set(file, text);
    }
  }

  private open(id: string): MemorySnapshot {
    const snapshot = this.store.get(id);
    if (!snapshot) throw new Error(checkpointGone);
    return snapshot;
  }
}

function compare(path: string, before: string | undefined, after: string | undefined): FileDiff {
  const status = before === undefined ? "added" : "modified";
  const change: FileChange = { path, status: after === undefined ? "deleted" : status, added: 0, removed: 0 };
  const [old, next] = [before ?? "", after ?? ""];
  if (isBinary(old) || isBinary(next)) return withPatch(change, undefined);
  const lines = structuredPatch("", "", old, next, "", "", { context: 3 }).hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
  return withPatch({ ...change, added: count("+"), removed: count("-") }, lines.join("\n"));
}

/** As git writes it. */
function range(start: number, count: number): string {
  if (count === 1) return String(start);
  return `${count === 0 ? start - 1 : start},${count}`;
}
