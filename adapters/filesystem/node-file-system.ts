import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FileSystem } from "../../ports/file-system.ts";

const maxMegabytes = 16;

export const nodeFileSystem: FileSystem = {
  // Synchronous inside: a view that waited for the thread pool would miss the frame that its key brings about.
  async read(path: string): Promise<string | undefined> {
    const stats = unless(["ENOENT", "ENOTDIR"], () => statSync(path, { throwIfNoEntry: false }));
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB`);
    const decoder = new TextDecoder("utf-8", { fatal: true });
    const text = unless(["ERR_ENCODING_INVALID_ENCODED_DATA"], () => decoder.decode(readFileSync(path)));
    if (text === undefined) throw new Error("it is not UTF-8 text; save it as UTF-8");
    return text;
  },

  exists: async (path) => existsSync(path),

  async write(path: string, text: string): Promise<void> {
    // Loaded here, off Pi's launch path.
    const { default: writeFileAtomic } = await import("write-file-atomic");
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text);
  },

  async create(path: string, text: string): Promise<boolean> {
    await mkdir(dirname(path), { recursive: true });
    const create = (): boolean => {
      writeFileSync(path, text, { flag: "wx" });
      return true;
    };
    return unless(["EEXIST"], create) ?? false;
  },

  join,
};

/** These error codes mean "no", and any other is a failure. */
function unless<Value>(codes: readonly string[], action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (!codes.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return undefined;
  }
}
