export type Purpose = "test" | "build";

/** What is read of a folder, to find its project's command. */
export interface Folder {
  /** The names of its files, and those of `telltalePaths` that exist in it. */
  readonly names: ReadonlySet<string>;
  /** The texts of its `manifests`. */
  readonly texts: ReadonlyMap<string, string>;
  /** The names of the files in its `testFolders`. */
  readonly testNames: readonly string[];
}

export function upward(depth: number): string {
  return depth === 0 ? "." : Array(depth).fill("..").join("/");
}

/** The path from the first of the folders to the nearest entry of this name. */
export function nearest(name: string, folders: readonly Folder[]): string | undefined {
  const depth = folders.findIndex(({ names }) => names.has(name));
  return depth < 0 ? undefined : `${upward(depth)}/${name}`;
}
