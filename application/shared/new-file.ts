import type { CreateOptions, FileSystem } from "../../ports/file-system.ts";

/** Creates a file under the first name that is free, and returns its path. Attempts count from 1. */
export async function createUnique(
  files: FileSystem,
  folder: string,
  nameFor: (attempt: number) => string,
  text: string,
  options?: CreateOptions,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const path = files.join(folder, nameFor(attempt));
    if (await files.create(path, text, options)) return path;
  }
}
