import { createHash } from "node:crypto";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

// Past these limits a change can be missed, which only makes a loop pause sooner.
const maxEntries = 20_000;
const maxHashedBytes = 4 * 2 ** 20;
const batchSize = 64;

interface Hashed {
  readonly stamp: string;
  readonly hash: string;
}

/** Returns a digest function that rereads only the files whose size or times have changed since its last call. */
export function createDigest(): (paths: readonly string[]) => Promise<string> {
  let previous = new Map<string, Hashed>();
  return async (paths) => {
    const hashed = new Map<string, Hashed>();
    const queue = [...paths];
    for (let next = 0; next < Math.min(queue.length, maxEntries); ) {
      const batch = queue.slice(next, next + batchSize);
      next += batch.length;
      const children = await Promise.all(batch.map((path) => visit(path, previous.get(path), hashed).catch(() => [])));
      for (const child of children.flat()) queue.push(child);
    }
    previous = hashed;
    // A deleted path has no hash, but its place in the list still counts.
    return sha1(queue.map((path) => `${path} ${hashed.get(path)?.hash}`).join("\n"));
  };
}

/** Hashes a file, or returns what a folder holds. Hidden folders and dependencies change without any work being done. */
async function visit(path: string, known: Hashed | undefined, hashed: Map<string, Hashed>): Promise<string[]> {
  const stats = await lstat(path);
  if (stats.isDirectory()) {
    const entries = await readdir(path, { withFileTypes: true });
    const kept = entries.filter(
      (entry) => !(entry.isDirectory() && /^\.|^node_modules$|^__pycache__$/.test(entry.name)),
    );
    return kept.map(({ name }) => join(path, name)).sort();
  }
  const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  const isHashable = stats.isFile() && stats.size <= maxHashedBytes;
  let hash = stamp;
  if (known?.stamp === stamp) hash = known.hash;
  else if (isHashable) hash = sha1(await readFile(path));
  hashed.set(path, { stamp, hash });
  return [];
}

function sha1(data: string | Buffer): string {
  return createHash("sha1").update(data).digest("hex");
}
