import type { JobDefinition } from "../jobs/definition.ts";
import { lines } from "../text/joined.ts";
import { counted, excerpt } from "../text/plain-text.ts";
import type { DraftStep } from "./build-steps.ts";

type Draft = Pick<JobDefinition, "check" | "checkSource" | "leavesStepsToModel" | "plan">;

export function describeCheck({ check, checkSource }: Draft): string {
  if (!check) return `No check. Add one with --check "<command>".`;
  const source = checkSource === "project" ? " (the project's own; --no-check turns it off)" : "";
  return `Check: ${check.command}${source}`;
}

/** What the user is about to approve. Every command is there in full. */
export function buildPreview(draft: Draft, steps: readonly DraftStep[]): string {
  const open = steps.filter(({ isDone }) => !isDone);
  const unclear = draft.plan ? "No clear steps were found." : "No plan is saved, so this conversation is the plan.";
  return lines(
    describeCheck(draft),
    draft.leavesStepsToModel ? `${unclear} The agent will make the todos.` : `${counted(open.length, "step")} found:`,
    ...open.map(({ title, check }) => lines(`  ${excerpt(title, 200)}`, check && `    Check: ${check.command}`)),
  );
}
