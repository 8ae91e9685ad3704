import { posix } from "node:path";
import type { FileSystem } from "../../ports/file-system.ts";

export class MemoryFileSystem implements FileSystem {
  readonly texts: Map<string, string>;
  readonly join = posix.join;

  constructor(texts: Readonly<Record<string, string>> = {}) {
    this.texts = new Map(Object.entries(texts));
  }

  async read(path: string): Promise<string | undefined> {
    if (this.isFolder(path)) throw new Error("it is not a file");
    return this.texts.get(path)?.replace(/^\uFEFF/, "");
  }

  async exists(path: string): Promise<boolean> {
    return this.texts.has(path) || this.isFolder(path);
  }

  async write(path: string, text: string): Promise<void> {
    if (this.isFolder(path)) throw new Error("it is not a file");
    this.texts.set(path, text);
  }

  async create(path: string, text: string): Promise<boolean> {
    if (this.texts.has(path) || this.isFolder(path)) return false;
    await this.write(path, text);
    return true;
  }

  private isFolder(path: string): boolean {
    const prefix = posix.join(path, "/");
    return [...this.texts.keys()].some((file) => file.startsWith(prefix));
  }
}
