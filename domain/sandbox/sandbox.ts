/** In "overlay", writes seem to work and are then thrown away. In the other two they fail. */
export type SandboxKind = "overlay" | "read-only" | "seatbelt";

export interface DiscardedChange {
  /** From the working folder. A folder that is listed in place of its files ends in a slash. */
  readonly path: string;
  readonly change: "changed" | "deleted" | "created";
}

/** What became of a sandboxed command's writes. */
export interface Aftermath {
  readonly kind: SandboxKind;
  /** The project's files only. */
  readonly discarded: readonly DiscardedChange[];
  /** The limit on scratch space, if the command passed it. It was then stopped, and its temporary folder emptied. */
  readonly exceededBytes?: number;
}

const temporaryPath =
  /(?:(?<![\w.})-])(?:(?:\/var)?\/tmp|\/dev\/shm)|\$\{?TMPDIR(?::-\/tmp)?\}?"?)(?![\w.-])(?:\/+([^\s/"';&|<>)]*))?/g;

/** Whether a command may mean one of these entries of the sandbox's temporary folder, which exist only in there. */
export function mayUseScratch(command: string, names: readonly string[]): boolean {
  if (names.length === 0) return false;
  return [...command.matchAll(temporaryPath)].some(([, word = ""]) => {
    const [literalStart = ""] = word.split(/[*?[{$`\\]/);
    return names.some((name) => name.startsWith(literalStart));
  });
}
