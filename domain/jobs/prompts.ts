import { describeFailure, repairPrompt } from "../checks/check.ts";
import { lines, paragraphs } from "../text/joined.ts";
import { counted, excerpt } from "../text/plain-text.ts";
import { briefList } from "../todos/wording.ts";
import { isFailure, openFindings } from "./doubts.ts";
import type { Purpose } from "./events.ts";
import { currentStep, isOpen, type JobState, type StepState, stepOf } from "./state.ts";

/** Goes with a job's first request, as a briefing. */
export const wayOut =
  'If you cannot finish this work without the user, call todo with action "block" and the reason as text. That is always better than cancelling a step, or reporting work that you did not do.';

const closing =
  'As you finish each step, call todo with action "complete" and its id, and go on with the next. If one turns out not to be needed, cancel it with the reason as text.';

/** Goes with the user's answer to a build that waits for one. */
export function awaitedStep({ id, title }: StepState): string {
  return `The work is waiting at step ${id} (${excerpt(title, 100)}). If the user's message lets you go on, finish that step, call todo with action "complete" and its id, and go on with the next. If not, only reply.`;
}

/** `caption` is the one line that the user sees of a prompt that is ours. */
export function promptFor(job: JobState, purpose: Purpose): { readonly text: string; readonly caption?: string } {
  const step = currentStep(job);
  if (purpose === "restore tests")
    return { text: restorePrompt(job), caption: "The tests were weakened: restore them" };
  if (purpose === "answer review") return { text: reviewPrompt(job), caption: "Fix or answer the review's findings" };
  if (purpose === "repair") {
    const { check, proof } = step ?? job;
    const attempt = proof.attempts.at(-1);
    if (check && attempt) {
      const caption = `The check ${attempt.summary}. Repair ${Math.max(1, proof.failures)} of ${check.retries}`;
      return { text: repairPrompt(check, attempt), caption };
    }
  }
  return step?.prompt === undefined ? todoPrompt(job, purpose) : stepPrompt(job, step, purpose);
}

function stepPrompt(job: JobState, step: StepState, purpose: Purpose): { text: string; caption?: string } {
  if (purpose !== "start") {
    const text = `The task below was interrupted, and part of it may be done. Look at what is there, repeat nothing that has already happened, and finish the rest.\n\n${step.prompt}`;
    return { text, caption: `Continue ${step.title}` };
  }
  const failure = job.round > 1 && job.cursor === 0 && job.proof.attempts.at(-1);
  const round = failure && job.check && `This is round ${job.round} of ${job.maxRounds}. After the last one:`;
  const outcome = round && job.check && failure && describeFailure(job.check, failure);
  return { text: paragraphs(step.prompt, round, outcome, round && "Do the task again, so that this command passes.") };
}

function todoPrompt(job: JobState, purpose: Purpose): { text: string; caption: string } {
  const what = job.kind === "build" ? "the plan" : "the chosen items";
  const step = currentStep(job);
  const isFirst = purpose === "start";
  const caption = `${isFirst ? "Carry out" : "Go on with"} ${what}${step ? `, from: ${excerpt(step.title, 80)}` : ""}`;
  if (job.opening && job.spent.requests === 0 && job.cursor === 0 && isFirst) return { text: job.opening, caption };
  const opening = isFirst && job.kind === "build" ? "Build the plan. Work through its open steps in order:" : undefined;
  const heading = job.awaitsTodos
    ? `Build the plan. First create a todo for each of its steps that is still to do, then work through them in order.${step ? " These exist already; cancel any that the plan no longer has:" : ""}`
    : (opening ?? `Go on with ${what}, from the first of these open steps:`);
  const list = briefList(listedSteps(job), isFirst ? undefined : 1000);
  return {
    text: paragraphs(
      lines(heading, list),
      isFirst && job.work.spent.requests > 0 && "Part of the first may be done, so look at what is there.",
      lastFailure(job),
      closing,
      isFirst && openingTerms(job),
    ),
    caption,
  };
}

/** What the first prompt says, and a prompt to go on does not repeat. */
export function openingTerms(job: JobState): string {
  return paragraphs(checksNote(job), job.note && `The user adds: ${job.note}`);
}

function* listedSteps({ steps, cursor }: JobState): Generator<{ id: string; text: string; note?: string }> {
  for (let place = cursor; place < steps.length; place++) {
    const step = steps[place];
    if (step && isOpen(step))
      yield { id: step.id, text: step.title, note: step.check && `Check: ${step.check.command}` };
  }
}

function checksNote({ steps, check, baseline, options }: JobState): string {
  const hasStepChecks = steps.some((step) => step.check && isOpen(step));
  const wasRed = "It failed before you began. Leave those failures alone, unless the plan is about them.";
  return lines(
    hasStepChecks && "A step's check runs when you complete it, and the step stays open until that passes.",
    check && `When no step is open, this check runs: ${check.command}`,
    isFailure(baseline) && wasRed,
    options?.commit && "Each step is committed for you, so do not stage or commit anything.",
  );
}

function lastFailure(job: JobState): string | undefined {
  const step = stepOf(job, job.failing);
  const attempt = step?.proof.attempts.at(-1);
  return step?.check && attempt && `Step ${step.id} is still open. ${describeFailure(step.check, attempt)}`;
}

function restorePrompt(job: JobState): string {
  return paragraphs(
    "The check passes, but the tests are weaker than when this work began:",
    bullets(openFindings(job)),
    "Restore them, and make the code pass them. If one of these changes is right, leave it and explain why: the user will be asked to review it. The check runs again when you stop.",
  );
}

function reviewPrompt({ review }: JobState): string {
  return paragraphs(
    "A reviewer compared your changes with the plan, and found:",
    bullets(review?.findings ?? []),
    "Fix each finding that is right. For any that is wrong, say why in your final reply, which the reviewer will read. You get this one round, and the check runs again when you stop.",
  );
}

function bullets(items: readonly string[]): string {
  const shown = items.slice(0, 30).map((item) => `- ${item}`);
  return lines(...shown, items.length > shown.length && `- and ${items.length - shown.length} more`);
}

/** The result of `todo complete` for a step whose check did not pass. */
export function stillOpen({ id, check, proof }: StepState): string {
  const attempt = proof.attempts.at(-1);
  if (!check || !attempt || !proof.isCurrent) return `Todo ${id} stays open, because its check could not run now.`;
  if (attempt.status === "stopped") return `Todo ${id} stays open: its check ${attempt.summary}.`;
  const left = check.retries - proof.failures + 1;
  const advice =
    left > 0
      ? `Fix the cause and complete it again (${counted(left, "more attempt")}). Do not weaken the check or its tests.`
      : "No attempt is left. Stop, and tell the user what is wrong.";
  return paragraphs(`Todo ${id} stays open.`, describeFailure(check, attempt), advice);
}
