import { posix } from "node:path";
import type { FileSystem } from "../../ports/file-system.ts";

export class MemoryFileSystem implements FileSystem {
  /** By absolute path, in the order of their last change. */
  readonly texts: Map<string, string>;
  readonly join = posix.resolve;

  constructor(texts: Readonly<Record<string, string>> = {}) {
    this.texts = new Map(Object.entries(texts));
  }

  async read(path: string): Promise<string | undefined> {
    return this.get(path);
  }

  async exists(path: string): Promise<boolean> {
    return this.within(path).length > 0;
  }

  async write(path: string, text: string): Promise<void> {
    this.set(path, text);
  }

  async append(path: string, text: string): Promise<void> {
    this.set(path, (this.get(path) ?? "") + text);
  }

  async create(path: string, text: string): Promise<boolean> {
    const isFree = this.within(path).length === 0;
    if (isFree) this.set(path, text);
    return isFree;
  }

  async update(path: string, edit: (text: string | undefined) => string | undefined): Promise<void> {
    const text = edit(this.get(path));
    if (text !== undefined) this.set(path, text);
  }

  async remove(path: string): Promise<void> {
    this.texts.delete(path);
  }

  async list(folder: string): Promise<{ name: string; modifiedAt: number }[]> {
    return [...this.texts.keys()].flatMap((path, order) =>
      posix.dirname(path) === folder ? { name: posix.basename(path), modifiedAt: order } : [],
    );
  }

  split(path: string): { folder: string; name: string } {
    return { folder: posix.dirname(path), name: posix.basename(path) };
  }

  private get(path: string): string | undefined {
    if (!this.texts.has(path) && this.within(path).length > 0) throw new Error("it is not a file");
    return this.texts.get(path)?.replace(/^\uFEFF/, "");
  }

  private set(path: string, text: string): void {
    this.get(path);
    this.texts.delete(path);
    this.texts.set(path, text);
  }

  /** The file at this path, or the files in this folder. */
  private within(path: string): string[] {
    const prefix = posix.join(path, "/");
    return [...this.texts.keys()].filter((file) => file === path || file.startsWith(prefix));
  }
}
