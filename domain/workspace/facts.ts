/** A path from the top of the working tree. An untracked file is neither staged nor unstaged. */
export interface Change {
  readonly path: string;
  readonly staged: boolean;
  readonly unstaged: boolean;
}

export interface LineCount {
  readonly path: string;
  readonly added: number;
  readonly removed: number;
}

/** The project at one moment. Only what was asked for by a `Need` is filled in. */
export interface Facts {
  readonly cwd: string;
  readonly date: string;
  /** The top of the git working tree. */
  readonly root?: string;
  readonly branch?: string;
  readonly lastSubject?: string;
  readonly remoteUrl?: string;
  readonly userName?: string;
  /** Undefined when git failed, which is not the same as a clean tree. */
  readonly changes?: readonly Change[];
  readonly lineCounts: readonly LineCount[];
  readonly existingPaths: ReadonlySet<string>;
}

export type Need = Exclude<keyof Facts, "cwd" | "date" | "existingPaths"> | { readonly path: string };

export function repoName({ remoteUrl, cwd }: Facts): string {
  const lastPart = (location: string): string | undefined => location.split(/[/\\:]/).findLast(Boolean);
  // A query string may carry a token, which must not reach the model.
  return lastPart(remoteUrl?.replace(/[?#].*/, "").replace(/\/?\.git\/*$/, "") ?? "") ?? lastPart(cwd) ?? cwd;
}
