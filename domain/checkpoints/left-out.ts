import { isCovered } from "./paths.ts";

/** What was on the disk but is not in a checkpoint. Without it, a file that became ignored would seem deleted. */
export interface LeftOut {
  /** Files and whole folders. */
  readonly paths: readonly string[];
  /** Files in those folders that are known not to have existed. */
  readonly absent: readonly string[];
}

/** A test for the paths that a checkpoint lacks: true if there may have been a file all the same. */
export function mayHaveExisted({ paths, absent }: LeftOut): (path: string) => boolean {
  const [covering, known] = [new Set(paths), new Set(absent)];
  return (path) => !known.has(path) && isCovered(path, covering);
}

/** For one content that was seen twice, with other ignored files around it. */
export function leftOutOfEither(first: LeftOut, second: LeftOut): LeftOut {
  const [inFirst, inSecond] = [mayHaveExisted(first), mayHaveExisted(second)];
  return {
    paths: [...new Set([...first.paths, ...second.paths])],
    absent: [...new Set([...first.absent, ...second.absent])].filter((path) => !inFirst(path) && !inSecond(path)),
  };
}
