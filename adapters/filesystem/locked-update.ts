import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { modeToWrite, privateModes } from "./modes.ts";

/** Longer than the 10 seconds after which a dead process's lock counts as stale. */
const patienceMs = 12_000;

/** Pi waits for this lock by spinning, so it is never held across an await: in the same process that would deadlock. */
export async function lockedUpdate(
  path: string,
  read: (path: string) => string | undefined,
  edit: (text: string | undefined) => string | undefined,
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: privateModes.folder });
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(5 + Math.random() * 20)) {
    const release = tryLock(path);
    if (!release) continue;
    try {
      const before = read(path);
      const after = edit(before);
      if (after !== undefined && after !== before) writeFileAtomic.sync(path, after, { mode: modeToWrite(path) });
      return;
    } finally {
      release();
    }
  }
  throw new Error(`another process holds ${path}.lock`);
}

function tryLock(path: string): (() => void) | undefined {
  try {
    return lockfile.lockSync(path, { realpath: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    return undefined;
  }
}
