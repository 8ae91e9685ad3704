/** The folders above a path with forward slashes, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Whether the path, or a folder above it, is in the set. */
export function isCovered(path: string, by: ReadonlySet<string>): boolean {
  return by.has(path) || foldersAbove(path).some((folder) => by.has(folder));
}

/** False for a path that is absolute, climbs out of the root, or leads into a repository's own folder. */
export function isProjectPath(path: string): boolean {
  return !path.includes("\0") && path.split("/").every((name) => !/^(\.{0,2}|\.git)$/i.test(name));
}
