import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, statfsSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isOurs } from "./layout.ts";
import { entriesOf } from "./paths.ts";

const prefix = "pi-cadence-sandbox-";
/** Overlays and some tools leave folders that not even their owner may enter or change. */
const removal = 'chmod -R u+rwX -- "$1"; rm -rf -- "$1"';

/** The disk space of one round. It is removed when the round ends, or else when this process does. */
export class Scratch {
  readonly temporary: string;
  readonly limitBytes: number;
  private readonly root: string;
  private readonly freeAtStart: number;
  private readonly inUse = new Set<string>();
  private readonly stopWatchdog: () => void;

  constructor(base: string, maxBytes: number) {
    this.root = realpathSync(mkdtempSync(join(base, `${prefix}${process.pid}-`)));
    this.temporary = join(this.root, "tmp");
    this.freeAtStart = this.freeBytes();
    this.limitBytes = Math.min(maxBytes, this.freeAtStart / 2);
    this.stopWatchdog = removeAfterUs(this.root);
    void removeAbandoned(base);
  }

  /** A new folder for one command. */
  take(): string {
    // Each time, as the folder may have been emptied, by us or by the system's cleaner.
    mkdirSync(this.temporary, { recursive: true, mode: 0o700 });
    const folder = mkdtempSync(join(this.root, "command-"));
    this.inUse.add(folder);
    return folder;
  }

  release(folder: string): Promise<void> {
    this.inUse.delete(folder);
    return remove(folder);
  }

  /** Files are added up only once the disk has lost that much, which takes one call to see. */
  async isOverLimit(): Promise<boolean> {
    if (this.freeAtStart - this.freeBytes() <= this.limitBytes) return false;
    return (await bytesIn([this.temporary, ...this.inUse])) > this.limitBytes;
  }

  async emptyTemporary(): Promise<void> {
    await Promise.all(entriesOf(this.temporary).map(({ name }) => remove(join(this.temporary, name))));
  }

  async remove(): Promise<void> {
    await remove(this.root);
    this.stopWatchdog();
  }

  private freeBytes(): number {
    const { bavail, bsize } = statfsSync(join(this.root, ".."));
    return bavail * bsize;
  }
}

/** The pipe to this shell closes however we end, even by SIGKILL. It waits a moment for the commands to die too. */
function removeAfterUs(folder: string): () => void {
  const watchdog = spawn("/bin/sh", ["-c", `read _; sleep 1; ${removal}`, "sh", folder], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => undefined).unref();
  return () => void watchdog.kill("SIGKILL");
}

/** What is left when the watchdog died too, as in a power cut. */
async function removeAbandoned(base: string): Promise<void> {
  for (const name of await readdir(base).catch((): string[] => [])) {
    const owner = name.startsWith(prefix) ? Number.parseInt(name.slice(prefix.length), 10) : 0;
    if (owner > 0 && !isRunning(owner) && isOurs(join(base, name))) await remove(join(base, name));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

async function remove(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true }).catch(
    () => new Promise((resolve) => execFile("/bin/sh", ["-c", removal, "sh", path], { cwd: "/" }, resolve)),
  );
}

async function bytesIn(paths: readonly string[]): Promise<number> {
  let bytes = 0;
  for (const path of paths) {
    const stats = await lstat(path).catch(() => undefined);
    const names = stats?.isDirectory() ? await readdir(path).catch((): string[] => []) : [];
    bytes += (stats?.blocks ?? 0) * 512 + (await bytesIn(names.map((name) => join(path, name))));
  }
  return bytes;
}
