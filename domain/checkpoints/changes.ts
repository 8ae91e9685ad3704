export interface Checkpoint {
  /** Equal ids mean equal content. */
  readonly id: string;
  /** Files that were left out for their size. */
  readonly tooLarge: readonly string[];
}

/** A rename is a deletion and an addition. A binary file counts no lines. */
export interface FileChange {
  readonly path: string;
  readonly status: "added" | "modified" | "deleted";
  readonly added: number;
  readonly removed: number;
}

export interface FileDiff extends FileChange {
  /** The hunks of a unified diff, from the first `@@`, or a sentence that says why there are none. */
  readonly patch: string;
}

export const maxFileMegabytes = 10;
export const maxFileBytes = maxFileMegabytes * 2 ** 20;
export const maxPatchCharacters = 200_000;
export const tooLongToShow = "The change is too long to show.";

/** Git's rule: a NUL near the start. */
export function isBinary(text: string): boolean {
  return text.slice(0, 8000).includes("\0");
}

/** `hunks` is undefined for a binary file. */
export function withPatch(change: FileChange, hunks: string | undefined): FileDiff {
  return { ...change, patch: patchOf(change, hunks) };
}

function patchOf({ status }: FileChange, hunks: string | undefined): string {
  if (hunks === undefined) return `A binary file was ${status}.`;
  if (hunks.length > maxPatchCharacters) return tooLongToShow;
  if (hunks !== "") return hunks;
  return status === "modified" ? "Only the file's mode changed." : `An empty file was ${status}.`;
}
