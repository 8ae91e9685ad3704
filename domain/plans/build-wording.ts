import type { JobDefinition } from "../jobs/definition.ts";
import { lines } from "../text/joined.ts";
import { counted, excerpt } from "../text/plain-text.ts";
import type { DraftStep } from "./build-steps.ts";

type Draft = Pick<JobDefinition, "check" | "checkSource" | "leavesStepsToModel" | "plan">;

const maxTitlesNamed = 10;

export function describeCheck({ check, checkSource }: Draft): string {
  if (!check) return `No check. Add one with --check "<command>".`;
  const source = checkSource === "project" ? " (the project's own; --no-check turns it off)" : "";
  return `Check: ${check.command}${source}`;
}

/** Names the steps that only their ticks vouch for. A step with an id is one that this session's build knows. */
export function describeTakenAsDone(steps: readonly DraftStep[]): string | undefined {
  const titles = steps.flatMap(({ id, isDone, check, title }) => (isDone && check && !id ? excerpt(title, 60) : []));
  if (titles.length === 0) return undefined;
  const rest = titles.length > maxTitlesNamed ? [`and ${titles.length - maxTitlesNamed} more`] : [];
  return `Ticked, so taken as done without running their checks: ${[...titles.slice(0, maxTitlesNamed), ...rest].join("; ")}`;
}

/** What the user is about to approve. Every command is there in full. */
export function buildPreview(draft: Draft, steps: readonly DraftStep[]): string {
  const open = steps.filter(({ isDone }) => !isDone);
  const unclear = draft.plan ? "No clear steps were found." : "No plan is saved, so this conversation is the plan.";
  return lines(
    describeCheck(draft),
    describeTakenAsDone(steps),
    draft.leavesStepsToModel ? `${unclear} The agent will make the todos.` : `${counted(open.length, "step")} found:`,
    ...open.map(({ title, check }) => lines(`  ${excerpt(title, 200)}`, check && `    Check: ${check.command}`)),
  );
}
