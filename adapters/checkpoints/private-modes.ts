import { join } from "node:path";
import { jsonOf, replaceFile, statOf } from "./disk.ts";
import type { Shelf } from "./shelf.ts";

const fileIn = ({ folder }: Shelf): string => join(folder, "private.json");

/** Git keeps no permissions. These are the last that were seen, of files that fewer may read than may read a new one. */
export function privateModes(shelf: Shelf): Map<string, number> {
  return new Map(jsonOf<[string, number][]>(fileIn(shelf)));
}

export function notePrivateModes(shelf: Shelf, seen: ReadonlyMap<string, number>): void {
  if (seen.size === 0) return;
  const usualReaders = (statOf(join(shelf.folder, "info", "attributes"))?.mode ?? 0) & 0o044;
  const modes = privateModes(shelf);
  const before = JSON.stringify([...modes]);
  for (const [path, mode] of seen) {
    if (usualReaders & ~mode) modes.set(path, mode & 0o777);
    else modes.delete(path);
  }
  const after = JSON.stringify([...modes]);
  if (after !== before) replaceFile(fileIn(shelf), after);
}
