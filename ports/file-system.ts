export interface CreateOptions {
  /** The file is meant for others too, as one that goes into a repository is. */
  readonly shared?: boolean;
}

/**
 * Failures reject, with a message fit for the user. Writes make missing folders.
 * New files and folders are for the user's eyes only. Those that exist keep their permissions.
 */
export interface FileSystem {
  /** UTF-8 text without its byte order mark. Undefined when there is no such file. */
  read(path: string): Promise<string | undefined>;
  /** True for a file or a folder. */
  exists(path: string): Promise<boolean>;
  /** Atomic: a reader sees the old text or the new. */
  write(path: string, text: string): Promise<void>;
  /** To a file that exists. */
  append(path: string, text: string): Promise<void>;
  /** False, and nothing is written, when the path is taken. */
  create(path: string, text: string, options?: CreateOptions): Promise<boolean>;
  /**
   * Rewrites a file that other processes also write, under the lock that Pi takes for its settings.
   * If `edit` throws, or returns the same text, the file is left alone.
   */
  update(path: string, edit: (text: string | undefined) => string | undefined): Promise<void>;
  /** Does nothing when there is no such file. */
  remove(path: string): Promise<void>;
  /** The files in a folder. Empty when there is no such folder. */
  list(folder: string): Promise<readonly { readonly name: string; readonly modifiedAt: number }[]>;
  /** Where the path leads once links are followed, as far as it exists. A file system without links leaves it out. */
  realPath?(path: string): Promise<string>;
  /** An absolute part starts the path afresh. */
  join(...parts: readonly string[]): string;
  split(path: string): { readonly folder: string; readonly name: string };
}
