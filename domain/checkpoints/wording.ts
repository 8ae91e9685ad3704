import { type Refusal, refuse } from "../refusal.ts";
import { oneLine } from "../text/plain-text.ts";
import { maxFileMegabytes } from "./changes.ts";

const maxNamed = 5;

export const checkpointGone = "That checkpoint is no longer kept: old ones are pruned. The files are unchanged.";

function named(paths: readonly string[]): string {
  const names = paths.slice(0, maxNamed).map(oneLine).join(", ");
  return paths.length > maxNamed ? `${names} and ${paths.length - maxNamed} more` : names;
}

export function tooBig(root: string, amount: string): string {
  return `${oneLine(root)} is too big for a checkpoint: it has ${amount}. Start Pi in the project's own folder, or name what is generated in a .gitignore.`;
}

export function notAProject(root: string): string {
  return `${oneLine(root)} holds your home folder, which is too much for a checkpoint. Start Pi in the project's own folder.`;
}

export function outsideProject(path: string): string {
  return `Nothing was restored, because "${oneLine(path)}" is not a path among the project's files.`;
}

export function neverHeld(paths: readonly string[]): string {
  return `Nothing was restored, because that checkpoint left out ${named(paths)} (ignored, over ${maxFileMegabytes} MB, or in a nested repository).`;
}

export function inTheWay(paths: readonly string[]): string {
  return `Nothing was restored, because it would destroy ${named(paths)}, which is not part of the change or has no copy in a checkpoint. Move that away and try again.`;
}

export function notCommitted(cause: string): Refusal {
  return refuse(`The step was not committed: ${cause}`);
}

export function heldUserWork(paths: readonly string[]): Refusal {
  return notCommitted(
    `it changed ${named(paths)}, which held uncommitted work of yours. Commit by hand what you want.`,
  );
}

export function heldOtherWork(paths: readonly string[]): Refusal {
  return notCommitted(
    `it changed ${named(paths)}, where there are other uncommitted changes too. Commit by hand what you want.`,
  );
}

export function commitFailed(output: string): Refusal {
  return notCommitted(`git or one of its hooks refused. The changes are still in the files.\n${output}`);
}

export function indexNotUpdated(hash: string, cause: string): Refusal {
  return refuse(
    `The step was committed as ${hash.slice(0, 7)}, but git's index still has its files as they were before. Run "git restore --staged" on them. ${cause}`,
  );
}
