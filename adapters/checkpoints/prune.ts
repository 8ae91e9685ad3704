import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Runner } from "./run-git.ts";
import { isId, Shelf } from "./shelf.ts";

export interface Retention {
  readonly maxAgeMs: number;
  /** For all projects together. */
  readonly maxBytes: number;
}

export const dayMs = 86_400_000;
export const defaultRetention: Retention = { maxAgeMs: 14 * dayMs, maxBytes: 2 * 2 ** 30 };

/** Drops old checkpoints of every project, then the least recently used until the rest fit. The newest stays. */
export async function prune(own: Shelf, newest: string, retention: Retention, runner: Runner): Promise<void> {
  const store = dirname(own.folder);
  const shelves = readdirSync(store)
    .filter(isId)
    .map((name) => new Shelf(join(store, name), runner));
  const droppable = (shelf: Shelf): ReturnType<Shelf["list"]> =>
    shelf.list().filter(({ id }) => id !== newest || shelf.folder !== own.folder);

  const dropUpTo = async (time: number): Promise<void> => {
    for (const shelf of shelves) {
      const drop = async (): Promise<void> => {
        shelf.sweep(Date.now() - dayMs);
        const ids = droppable(shelf).flatMap(({ id, usedAt }) => (usedAt <= time ? id : []));
        if (ids.length > 0 || shelf.list().length === 0) await shelf.drop(ids);
      };
      // A project that is busy or damaged must not keep the others from being pruned.
      await shelf.locked(drop, false).catch(() => undefined);
    }
  };
  const fits = async (): Promise<boolean> => {
    let bytes = 0;
    for (const shelf of shelves) bytes += await shelf.bytes();
    return bytes <= retention.maxBytes;
  };

  await dropUpTo(Date.now() - retention.maxAgeMs);
  const times = shelves.flatMap((shelf) => droppable(shelf).map(({ usedAt }) => usedAt)).sort((a, b) => a - b);
  // Checkpoints share their files, so what a drop frees is known only afterwards. A quarter goes at a time.
  while (times.length > 0 && !(await fits())) {
    await dropUpTo(times.splice(0, Math.ceil(times.length / 4)).at(-1) ?? 0);
  }
}
