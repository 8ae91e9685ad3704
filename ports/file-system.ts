/** Failures reject, with a message fit for the user. Writes make missing folders. */
export interface FileSystem {
  /** UTF-8 text without its byte order mark. Undefined when there is no such file. */
  read(path: string): Promise<string | undefined>;
  /** True for a file or a folder. */
  exists(path: string): Promise<boolean>;
  /** Atomic: a reader sees the old text or the new. */
  write(path: string, text: string): Promise<void>;
  /** False, and nothing is written, when the path is taken. */
  create(path: string, text: string): Promise<boolean>;
  join(...parts: readonly string[]): string;
}
