import type { ToolCall } from "../gate/call.ts";
import { isObject } from "../is-object.ts";
import { asksToContinue } from "../proposals/state.ts";
import { tracksTodos } from "./definition.ts";
import type { Stop } from "./events.ts";
import { currentStep, type JobState } from "./state.ts";

// A guest is a run that the user or another extension began while a job is unfinished.

/** Whether this message of the user's continues the step of a stopped task or chain, on that step's terms. */
export function continuesStep(job: JobState, message: string | undefined): boolean {
  const step = currentStep(job);
  const awaits = job.stop?.awaits;
  if (tracksTodos(job) || step?.status !== "started" || !awaits) return false;
  return awaits === "answer" || asksToContinue(message) || (awaits === "retry" && step.terms?.readOnly === true);
}

/** An answer with these words may be calling the work off, so the agent has to show that it went on. */
export function mayCallOff(message = ""): boolean {
  return /^\W*no(?:pe)?\b|\b(?:stop|halt|wait|hold|pause|cancel|abort|enough|never ?mind|(?:leave|forget) it|not (?:now|yet)|don['’]?t|do not)\b/i.test(
    message,
  );
}

/** Whether a stopped job has something to do now that a guest has ended, and whether it may prompt the agent. */
export function wakingOf(job: JobState, closedStep: boolean): { readonly mayPrompt: boolean } | undefined {
  const mayPrompt = job.stop?.awaits === "answer";
  const hasOpenStep = currentStep(job) !== undefined;
  if (!tracksTodos(job)) return job.closing.length > 0 || (mayPrompt && !hasOpenStep) ? { mayPrompt } : undefined;
  const isDue = mayPrompt ? closedStep || !hasOpenStep : closedStep && !hasOpenStep;
  return isDue ? { mayPrompt } : undefined;
}

/** The model cannot set a build going again that the user has stopped, or drives by hand. */
export function awaitsAfterBlock(job: JobState): Stop["awaits"] {
  return job.stop && tracksTodos(job) ? job.stop.awaits : "answer";
}

/** Whether the agent itself may be changing the git branch with this call. */
export function maySwitchBranch({ input }: ToolCall): boolean {
  const command = isObject(input) && typeof input.command === "string" ? input.command : "";
  return (
    /\b(?:git|gh|jj|gt)\b/.test(command) && /\b(?:checkout|switch|branch|rebase|bisect|flow|create)\b/.test(command)
  );
}
