import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { CreateOptions, FileSystem } from "../../ports/file-system.ts";
import { modeToWrite, privateModes, sharedModes } from "./modes.ts";

const byteOrderMark = "\uFEFF";
const maxMegabytes = 16;
const missing = ["ENOENT", "ENOTDIR", "ELOOP"];

/** The libraries for writing are loaded on first use, off Pi's launch path. */
export class NodeFileSystem implements FileSystem {
  readonly join = resolve;

  // Synchronous inside: a view that waited for the thread pool would miss the frame that its key brings about.
  async read(path: string): Promise<string | undefined> {
    return withoutMark(readWithMark(path));
  }

  async exists(path: string): Promise<boolean> {
    return existsSync(path);
  }

  async write(path: string, text: string): Promise<void> {
    const { default: writeFileAtomic } = await import("write-file-atomic");
    await mkdir(dirname(path), { recursive: true, mode: privateModes.folder });
    await writeFileAtomic(path, text, { mode: modeToWrite(path) });
  }

  async append(path: string, text: string): Promise<void> {
    appendFileSync(path, text, { mode: privateModes.file });
  }

  async create(path: string, text: string, { shared }: CreateOptions = {}): Promise<boolean> {
    const modes = shared ? sharedModes : privateModes;
    await mkdir(dirname(path), { recursive: true, mode: modes.folder });
    const descriptor = unless(["EEXIST"], () => openSync(path, "wx", modes.file));
    if (descriptor === undefined) return false;
    try {
      writeFileSync(descriptor, text);
    } catch (error) {
      // A full disk would otherwise leave an empty or cut-off file.
      rmSync(path, { force: true });
      throw error;
    } finally {
      closeSync(descriptor);
    }
    return true;
  }

  async update(path: string, edit: (text: string | undefined) => string | undefined): Promise<void> {
    const { lockedUpdate } = await import("./locked-update.ts");
    await lockedUpdate(path, readWithMark, (before) => {
      const after = edit(withoutMark(before));
      return after !== undefined && before?.startsWith(byteOrderMark) ? byteOrderMark + after : after;
    });
  }

  remove(path: string): Promise<void> {
    return rm(path, { force: true });
  }

  async list(folder: string): Promise<{ name: string; modifiedAt: number }[]> {
    return (unless(missing, () => readdirSync(folder)) ?? []).flatMap((name) => {
      const stats = unless(missing, () => statSync(join(folder, name)));
      return stats?.isFile() ? { name, modifiedAt: stats.mtimeMs } : [];
    });
  }

  async realPath(path: string): Promise<string> {
    const real = unless(missing, () => realpathSync.native(path));
    if (real !== undefined || dirname(path) === path) return real ?? path;
    return join(await this.realPath(dirname(path)), basename(path));
  }

  split(path: string): { folder: string; name: string } {
    return { folder: dirname(path), name: basename(path) };
  }
}

function withoutMark(text: string | undefined): string | undefined {
  return text?.startsWith(byteOrderMark) ? text.slice(1) : text;
}

function readWithMark(path: string): string | undefined {
  const stats = unless(missing, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB`);
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const text = unless(["ERR_ENCODING_INVALID_ENCODED_DATA"], () => decoder.decode(readFileSync(path)));
  if (text === undefined) throw new Error("it is not UTF-8 text; save it as UTF-8");
  return text;
}

/** These error codes mean "no", and any other is a failure. */
function unless<Value>(codes: readonly string[], action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (!codes.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return undefined;
  }
}
