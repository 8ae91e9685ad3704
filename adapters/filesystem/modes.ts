import { existsSync } from "node:fs";

export const privateModes = { file: 0o600, folder: 0o700 };
/** Node's own defaults, which the umask narrows. */
export const sharedModes = { file: 0o666, folder: 0o777 };

/** Given no mode, write-file-atomic keeps that of the file which it replaces. */
export function modeToWrite(path: string): number | undefined {
  return existsSync(path) ? undefined : privateModes.file;
}
