import { type Facts, type Need, repoName } from "../workspace/facts.ts";
import type { Condition } from "./schema.ts";
import type { Task } from "./task.ts";

function conditionOf({ when = {} }: Task): Exclude<Condition, string> {
  return typeof when === "string" ? { git: when === "git" } : when;
}

export function conditionNeeds(task: Task): Need[] {
  const { git, branch, repo, file } = conditionOf(task);
  const needs: Need[] = [];
  if (git !== undefined) needs.push("root");
  if (branch !== undefined) needs.push("branch");
  if (repo !== undefined) needs.push("remoteUrl");
  if (file !== undefined) needs.push({ path: file });
  return needs;
}

/** Completes "available only …", or is undefined when the task's `when` holds. */
export function unmetCondition(task: Task, facts: Facts): string | undefined {
  const { git, branch, repo, file } = conditionOf(task);
  if (git !== undefined && git !== (facts.root !== undefined)) return `${git ? "inside" : "outside"} a git repository`;
  if (branch !== undefined && branch !== facts.branch) return `on the branch "${branch}"`;
  if (repo !== undefined && repo !== repoName(facts)) return `in the repository "${repo}"`;
  if (file !== undefined && !facts.existingPaths.has(file)) return `where "${file}" exists`;
  return undefined;
}
