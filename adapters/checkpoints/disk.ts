import { existsSync, lstatSync, readFileSync, renameSync, type Stats, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";

export const scratchPrefix = "scratch-";

/** Of a link itself, not of its target. Undefined if nothing can be found there. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Changes when the file does. */
export function stampOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Empty if the file cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  } catch {
    return "";
  }
}

/** Of a file that we wrote. Undefined if it is missing, or a crash cut it short. */
export function jsonOf<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(textOf(path));
  } catch {
    return undefined;
  }
}

/** Atomic under the store's lock. It does not wait for the disk, which would take longer than the checkpoint. */
export function replaceFile(path: string, text: string): void {
  if (textOf(path) === text) return;
  writeFileSync(`${path}.lock`, text);
  renameSync(`${path}.lock`, path);
}

export function isRepository(folder: string): boolean {
  return existsSync(join(folder, ".git", "HEAD")) || statOf(join(folder, ".git"))?.isFile() === true;
}

/** With forward slashes, and empty for the folder itself. Undefined if the path is outside it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const names = relative(folder, path).split(sep);
  return names[0] === ".." || isAbsolute(names.join(sep)) ? undefined : names.join("/");
}

export async function withScratchFolder<Result>(
  parent: string,
  action: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(parent, scratchPrefix));
  return action(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
