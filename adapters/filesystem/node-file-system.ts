import { existsSync } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { FileSystem } from "../../ports/file-system.ts";

const maxMegabytes = 16;

export const nodeFileSystem: FileSystem = {
  async read(path: string): Promise<string | undefined> {
    const stats = await stat(path).catch(unless("ENOENT", "ENOTDIR"));
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB`);
    const bytes = await readFile(path);
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new Error("it is not UTF-8 text; save it as UTF-8");
    }
  },

  exists: async (path) => existsSync(path),

  async write(path: string, text: string): Promise<void> {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, text);
  },

  async create(path: string, text: string): Promise<boolean> {
    await mkdir(dirname(path), { recursive: true });
    const created = writeFile(path, text, { flag: "wx" }).then(() => true);
    return (await created.catch(unless("EEXIST"))) ?? false;
  },

  join,
};

/** For `catch`: these error codes mean "no", and any other is a failure. */
function unless(...codes: readonly string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? "")) throw error;
    return undefined;
  };
}
