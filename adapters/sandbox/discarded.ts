import type { Stats } from "node:fs";
import { lstat, readdir, readFile, readlink } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import type { DiscardedChange } from "../../domain/sandbox/sandbox.ts";

const maxComparedBytes = 2 ** 24;

/** How a path in an overlay's upper folder, which holds all that was written, differs from the real one. */
export async function changesIn(written: string, real: string, cwd: string): Promise<DiscardedChange[]> {
  const after = await statsOf(written);
  if (!after) return [];
  const before = await statsOf(real);
  const named = (change: DiscardedChange["change"], stats: Stats): DiscardedChange[] => [
    { path: (relative(cwd, real) || ".") + (stats.isDirectory() ? "/" : ""), change },
  ];
  // An overlay records a deletion as a device.
  if (after.isCharacterDevice()) return before ? named("deleted", before) : [];
  if (!before) return named("created", after);
  if (!after.isDirectory() || !before.isDirectory()) {
    return (await isSame(written, real, after, before).catch(() => false)) ? [] : named("changed", after);
  }
  const names = await readdir(written).catch((): string[] => []);
  // Even `git status` rewrites the index.
  if (basename(real) === ".git") return names.some((name) => name !== "index") ? named("changed", after) : [];
  const changes: DiscardedChange[][] = [];
  for (const name of names.sort()) changes.push(await changesIn(join(written, name), join(real, name), cwd));
  return changes.flat();
}

/** A file is copied to the upper folder when it is opened for writing, whether or not it then changes. */
async function isSame(written: string, real: string, after: Stats, before: Stats): Promise<boolean> {
  if (after.mode !== before.mode || after.size !== before.size || after.size > maxComparedBytes) return false;
  if (after.isSymbolicLink()) return (await readlink(written)) === (await readlink(real));
  return after.isFile() && (await readFile(written)).equals(await readFile(real));
}

function statsOf(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(() => undefined);
}
