import { accessSync, constants, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { maxFileBytes } from "../../domain/checkpoints/changes.ts";
import { foldersAbove, isCovered } from "../../domain/checkpoints/paths.ts";
import { isRepository, statOf } from "./disk.ts";

/** Files that may differ from the index, sorted by what is to be done with them. */
export interface Survey {
  readonly copy: string[];
  readonly absent: string[];
  readonly tooLarge: string[];
  /** Unreadable, neither a file nor a link, or not the project's own. */
  readonly skipped: string[];
  /** Of the files to copy. */
  bytes: number;
  readonly modes: Map<string, number>;
}

const filesBetweenBreaths = 2000;

export async function survey(root: string, paths: Iterable<string>, shunned: ReadonlySet<string>): Promise<Survey> {
  const found: Survey = { copy: [], absent: [], tooLarge: [], skipped: [], bytes: 0, modes: new Map() };
  const obstacleAbove = obstacleFinder(root);
  let count = 0;
  for (const path of paths) {
    if (++count % filesBetweenBreaths === 0) await breathe();
    const file = join(root, path);
    const stats = statOf(file);
    const fate = isCovered(path, shunned) ? "skipped" : fateOf(file, stats, obstacleAbove(path));
    found[fate].push(path);
    if (fate !== "copy" || !stats) continue;
    found.bytes += stats.size;
    found.modes.set(path, stats.mode);
  }
  return found;
}

function fateOf(
  file: string,
  stats: Stats | undefined,
  obstacle: Obstacle | undefined,
): Exclude<keyof Survey, "bytes" | "modes"> {
  if (obstacle?.kind === "repository") return "skipped";
  if (obstacle || !stats || stats.isDirectory()) return "absent";
  if (!stats.isSymbolicLink() && !(stats.isFile() && isReadable(file))) return "skipped";
  return stats.size > maxFileBytes ? "tooLarge" : "copy";
}

export interface Obstacle {
  /** A link to a folder counts as a file. */
  readonly kind: "repository" | "file";
  readonly path: string;
}

/** Finds what stands between the root and a path in place of an ordinary folder. Each folder is looked at once. */
export function obstacleFinder(root: string): (path: string) => Obstacle | undefined {
  const known = new Map<string, Obstacle | undefined>();
  const look = (path: string): Obstacle | undefined => {
    if (statOf(join(root, path))?.isDirectory() === false) return { kind: "file", path };
    return isRepository(join(root, path)) ? { kind: "repository", path } : undefined;
  };
  return (path) => {
    for (const folder of foldersAbove(path)) {
      if (!known.has(folder)) known.set(folder, look(folder));
      if (known.get(folder)) return known.get(folder);
    }
    return undefined;
  };
}

function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
