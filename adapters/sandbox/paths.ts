import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import { isBelow } from "../../domain/bash/paths.ts";

/** True of the folder itself too. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || isBelow(folder, path);
}

export function isWithinAny(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

/** Undefined if the file is gone or closed to us, which is ordinary for other programs' files. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Those that exist, without links and each once. */
export function realPaths(paths: readonly (string | undefined)[]): string[] {
  const resolved = [...new Set(paths)].flatMap((path) => (path && ifReadable(() => realpathSync.native(path))) || []);
  return [...new Set(resolved)];
}

export function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? "").split(delimiter).filter(isAbsolute);
}

export function entriesOf(folder: string): Dirent[] {
  return ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
