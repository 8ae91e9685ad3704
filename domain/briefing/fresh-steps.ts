import type { Purpose } from "../jobs/events.ts";
import { openingTerms, promptFor } from "../jobs/prompts.ts";
import { describeChange } from "../jobs/receipt.ts";
import { currentStep, isOpen, type JobState, type StepState } from "../jobs/state.ts";
import { lines, paragraphs } from "../text/joined.ts";
import { excerpt } from "../text/plain-text.ts";
import type { TodoList } from "../todos/todos.ts";
import { quoteRemarks, type Remark } from "./remarks.ts";

const maxFilesNamed = 12;

/**
 * Names the context that a build's next request belongs in. Undefined if the build keeps the conversation, as one must
 * whose plan is nowhere else. While the model makes the todos, each new one is not yet a step to begin.
 */
export function contextOf(job: JobState): string | undefined {
  if (!job.options?.freshSteps || job.isManual || !job.plan) return undefined;
  const step = job.awaitsTodos ? "todos" : currentStep(job)?.id;
  return step && `${job.id} ${step}`;
}

/** What stands in for the conversation so far, beside the plan. */
export function buildSoFar(job: JobState, { byId }: TodoList, remarks: readonly Remark[]): string {
  const notesOf = ({ id }: StepState): string[] => byId.get(id)?.notes.map((note) => `  Note: ${note}`) ?? [];
  const closed = job.steps.filter((step) => !isOpen(step)).flatMap((step) => [...receipt(step), ...notesOf(step)]);
  const begun = job.steps
    .filter((step) => isOpen(step) && notesOf(step).length > 0)
    .flatMap((step) => [`- ${step.id}: ${excerpt(step.title, 200)}`, ...notesOf(step)]);
  return paragraphs(
    'Each step of this build starts in a fresh context, so you do not see the earlier conversation. Read a file before you edit it. Before you complete a step, call todo with action "add" and its id to note what later steps must know and the files do not show.',
    closed.length > 0 && lines("These steps are over:", ...closed),
    begun.length > 0 && lines("Your notes on open steps:", ...begun),
    quoteRemarks(remarks),
  );
}

/** The build's opening prompt, less what the model can read in the prompt that it has just been sent, if any. */
export function workToDo(job: JobState, promptSent: Purpose | undefined): string | undefined {
  if (promptSent === "start" || !(job.awaitsTodos || currentStep(job))) return undefined;
  return promptSent === "go on" ? openingTerms(job) : promptFor(job, "start").text;
}

function receipt({ title, status, closure, check, proof, work }: StepState): string[] {
  const { files, commit } = work;
  const more = files.length > maxFilesNamed ? [`and ${files.length - maxFilesNamed} more`] : [];
  const changed = [...files.slice(0, maxFilesNamed).map(describeChange), ...more];
  const attempt = proof.attempts.at(-1);
  return [
    `- ${excerpt(title, 200)} (${status}${closure?.reason ? `: ${excerpt(closure.reason, 300)}` : ""})`,
    changed.length > 0 && `  Changed: ${changed.join(", ")}`,
    check && attempt && `  Check: ${check.command} (${attempt.status})`,
    commit?.hash && `  Committed as ${commit.hash.slice(0, 8)}`,
  ].flatMap((line) => line || []);
}
