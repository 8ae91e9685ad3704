import { chmodSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { mayHaveExisted } from "../../domain/checkpoints/left-out.ts";
import { foldersAbove } from "../../domain/checkpoints/paths.ts";
import { inTheWay, neverHeld } from "../../domain/checkpoints/wording.ts";
import { pathWithin, statOf, withScratchFolder } from "./disk.ts";
import { privateModes } from "./private-modes.ts";
import type { Site } from "./project-site.ts";
import { asInput, narrowedTo, versionsOf } from "./run-git.ts";
import type { Shelf, Snapshot } from "./shelf.ts";
import { obstacleFinder } from "./survey.ts";

export interface Restoration {
  /** The files as they are at this moment. */
  readonly now: Snapshot;
  readonly target: Snapshot;
  readonly paths: readonly string[];
}

/** Everything is checked before the first file is touched. */
export async function putBack(site: Site, shelf: Shelf, { now, target, paths }: Restoration): Promise<void> {
  const { root } = site;
  const filesOf = async ({ tree }: Snapshot): Promise<Map<string, string>> =>
    versionsOf(await shelf.git(["ls-tree", "-r", "-z", tree, ...narrowedTo(paths)]));
  const [held, wanted] = await Promise.all([filesOf(now), filesOf(target)]);
  const wasLeftOut = mayHaveExisted(target.leftOut);
  const unknown = paths.filter((path) => !wanted.has(path) && wasLeftOut(path));
  if (unknown.length > 0) throw new Error(neverHeld(unknown));

  const toRemove = new Set(paths.filter((path) => held.has(path) && !wanted.has(path)));
  const toWrite = paths.filter((path) => wanted.has(path) && wanted.get(path) !== held.get(path));
  const obstacleAbove = obstacleFinder(root);
  const overwritten = toWrite.flatMap((path) => {
    const obstacle = obstacleAbove(path);
    if (obstacle) return obstacle.path;
    return statOf(join(root, path))?.isDirectory() ? filesUnder(root, path) : [];
  });
  const isUnsaved = (path: string): boolean =>
    !held.has(path) && !obstacleAbove(path) && statOf(join(root, path))?.isDirectory() === false;
  const nested = [...toRemove].flatMap((path) => obstacleAbove(path)?.path ?? []);
  const lost = [...new Set([...overwritten, ...paths.filter(isUnsaved), ...nested])].filter(
    (path) => !toRemove.has(path),
  );
  if (lost.length > 0) throw new Error(inTheWay(lost));

  for (const path of toRemove) rmSync(join(root, path));
  const modes = privateModes(shelf);
  const before = toWrite.map((path) => {
    const stats = statOf(join(root, path));
    return { file: join(root, path), mode: stats?.isFile() ? stats.mode : modes.get(path) };
  });
  await checkOut(shelf, target.tree, toWrite, root);
  for (const { file, mode } of before) if (mode !== undefined) keepPermissions(file, mode);
  removeEmptiedFolders(site, toRemove);
}

/** Writes files of a tree under a folder. Git replaces a link on the way, and never follows it. */
export async function checkOut(shelf: Shelf, tree: string, paths: readonly string[], folder: string): Promise<void> {
  await withScratchFolder(shelf.folder, async (scratch) => {
    const [git, env] = [shelf.gitOver(folder), { GIT_INDEX_FILE: join(scratch, "index") }];
    await git(["-c", "core.splitIndex=false", "read-tree", tree], { env });
    await git(["checkout-index", "--force", "-z", "--stdin"], { env, input: asInput(paths) });
  });
}

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() && entry.name !== ".git" ? filesUnder(root, path) : path;
  });
}

/** Git knows only whether a file is executable, and would make a private one readable by all. */
function keepPermissions(file: string, mode: number): void {
  const stats = statOf(file);
  if (!stats?.isFile()) return;
  const executable = stats.mode & 0o100 ? (mode & 0o444) >> 2 : 0;
  chmodSync(file, (mode & 0o666) | executable);
}

function removeEmptiedFolders({ root, cwd }: Site, removed: Iterable<string>): void {
  const innermostFirst = [...new Set([...removed].flatMap(foldersAbove))].sort().reverse();
  const obstacleAbove = obstacleFinder(root);
  for (const path of innermostFirst) {
    const folder = join(root, path);
    const isEmpty = !obstacleAbove(path) && statOf(folder)?.isDirectory() && readdirSync(folder).length === 0;
    if (isEmpty && pathWithin(folder, cwd) === undefined) rmdirSync(folder);
  }
}
