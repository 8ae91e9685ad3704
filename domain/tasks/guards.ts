import picomatch from "picomatch/posix.js";
import { type Refusal, refuse } from "../refusal.ts";
import { type Facts, type Need, repoName } from "../workspace/facts.ts";
import type { Guard } from "./schema.ts";
import type { Task } from "./task.ts";

const needOf: Record<Guard["type"], Need> = {
  requireDirty: "changes",
  requireFilePattern: "changes",
  requireBranch: "branch",
  requireRepo: "remoteUrl",
};

type Guarded = Pick<Task, "name" | "requireDirty" | "guards">;

export function guardsOf({ requireDirty, guards = [] }: Guarded): readonly Guard[] {
  return requireDirty ? [{ type: "requireDirty" }, ...guards] : guards;
}

export function guardNeeds(task: Guarded): Need[] {
  return guardsOf(task).map((guard) => needOf[guard.type]);
}

/** The first guard that does not hold. */
export function checkGuards(task: Guarded, facts: Facts): Refusal | undefined {
  const [reason] = guardsOf(task).flatMap((guard) => unmet(guard, facts) ?? []);
  return reason === undefined ? undefined : refuse(`"${task.name}" is blocked: ${reason}.`);
}

function unmet(guard: Guard, facts: Facts): string | undefined {
  const { root, branch, changes } = facts;
  if (guard.type === "requireRepo") {
    const repo = repoName(facts);
    return repo === guard.value ? undefined : `it needs the repository "${guard.value}", and this is "${repo}"`;
  }
  if (root === undefined) return "it needs a git repository, and none was found here";
  if (guard.type === "requireBranch") {
    const current = branch === undefined ? "no branch is checked out" : `you are on "${branch}"`;
    return branch === guard.value ? undefined : `it needs the branch "${guard.value}", and ${current}`;
  }
  if (changes === undefined) return "git could not list the changed files";
  if (guard.type === "requireDirty") {
    return changes.length > 0 ? undefined : "it needs changed files, and the working tree is clean";
  }
  const matches = globMatcher(guard.value);
  return changes.some(({ path }) => matches(path)) ? undefined : `no changed file matches "${guard.value}"`;
}

/** Only `*`, `**` and `?` are special. Picomatch's `**` must be a whole segment, so any other is spelled out. */
function globMatcher(glob: string): (path: string) => boolean {
  const pattern = glob
    .replace(/[\\()[\]{}!+@|^$",]/g, "\\$&")
    .replace(/\*{2,}/g, "**")
    .replace(/(?<=[^/])\*\*|\*\*(?=[^/])/g, "{*,*/**/*}");
  return picomatch(pattern, { dot: true });
}
