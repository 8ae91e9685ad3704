import type { Refusal } from "../refusal.ts";
import { excerpt } from "../text/plain-text.ts";
import type { FileChange } from "./changes.ts";
import { heldOtherWork, heldUserWork } from "./wording.ts";

/** Tells contents and modes apart. Undefined where there is no file. */
type Version = string | undefined;

/** A file at an earlier moment: on the disk, and in the commit that was checked out then. */
interface Earlier {
  readonly onDisk: Version;
  readonly committed: Version;
}

/** A file that a step changed. */
export interface StepFile {
  readonly path: string;
  readonly atJobStart: Earlier;
  readonly atStepStart: Earlier;
  readonly onDisk: Version;
  readonly staged: Version;
  readonly committed: Version;
  readonly isEditedSinceStep: boolean;
}

export function pathsToCommit(changes: readonly FileChange[], own: readonly string[] | undefined): string[] {
  const wanted = own && new Set(own);
  return changes.map(({ path }) => path).filter((path) => wanted?.has(path) ?? true);
}

export function isUncommitted({ onDisk, committed }: StepFile): boolean {
  return onDisk !== committed;
}

/** Why a commit of these files would hold, or overwrite, more than the step's own work. */
export function obstacleToCommit(files: readonly StepFile[]): Refusal | undefined {
  const theirs = files.filter(heldWorkOfTheUser).map(({ path }) => path);
  if (theirs.length > 0) return heldUserWork(theirs);
  const mixed = files.filter(holdsOtherWork).map(({ path }) => path);
  return mixed.length > 0 ? heldOtherWork(mixed) : undefined;
}

function heldWorkOfTheUser(file: StepFile): boolean {
  const isSettled = !isUncommitted(file) && wasCommittedInStep(file);
  return wasDirty(file.atJobStart, file) && wasDirty(file.atStepStart, file) && !isSettled;
}

function holdsOtherWork(file: StepFile): boolean {
  if (file.isEditedSinceStep) return true;
  if (!isUncommitted(file)) return false;
  const hasOtherStaged = file.staged !== file.committed && file.staged !== file.onDisk;
  return hasOtherStaged || (wasDirty(file.atStepStart, file) && !wasCommittedInStep(file));
}

function wasDirty(then: Earlier, now: StepFile): boolean {
  return then.onDisk !== then.committed && then.onDisk !== now.committed;
}

/** By the model, or as the step before, whose commit follows its checkpoint and which a hook may have reformatted. */
function wasCommittedInStep({ atStepStart, committed }: StepFile): boolean {
  return atStepStart.committed !== committed;
}

export function commitSubject(title: string): string {
  return excerpt(title, 200) || "Complete a step";
}
