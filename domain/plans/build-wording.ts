import type { Check, Verification } from "../checks/check.ts";
import { lines, paragraphs } from "../text/joined.ts";
import type { Line } from "../text/line.ts";
import { counted, excerpt } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { type Todo, withStatus } from "../todos/todos.ts";
import { briefList } from "../todos/wording.ts";
import { formatCost, formatSpending } from "../turns/usage.ts";
import type { BuildState, Effort } from "./state.ts";

const outputLinesShown = 15;

const closing =
  'As you finish each step, call todo with action "complete" and its id. If one turns out not to be needed, cancel it and say why.';

export function buildPrompt(open: readonly Todo[], stage: "make todos" | "start" | "go on"): string {
  const openings = {
    "make todos": `Build the plan. First create a todo for each of its steps that is still to do, then work through them in order.${open.length > 0 ? " These exist already; cancel any that the plan no longer has:" : ""}`,
    start: "Build the plan. Work through its open steps in order:",
    "go on": "Go on with the plan, from the first of these open steps:",
  };
  return paragraphs(lines(openings[stage], briefList(open)), closing);
}

/** What the user is about to approve. */
export function buildPreview(check: Check | undefined, found: readonly string[] | undefined, isSaved: boolean): string {
  const unclear = isSaved ? "No clear steps were found." : "No plan is saved, so this conversation is the plan.";
  return lines(
    check ? `Check: ${check.command}` : 'No check. Add one with --check "<command>".',
    found ? `${counted(found.length, "step")} found:` : `${unclear} The agent will make the todos.`,
    found?.map((step) => `  ${excerpt(step, 200)}`).join("\n"),
  );
}

export function progressOf(steps: readonly Todo[]): string {
  return `${steps.length - withStatus(steps, "open").length}/${steps.length}`;
}

/** What a build is doing, in a word or three. */
export function activityOf({ result, driver }: BuildState, isRunning: boolean): string {
  if (isRunning) return "Building";
  if (result) return `Build ${result}`;
  return driver === "manual" ? "Building, you drive" : "Build paused";
}

export function buildWidget(title: string, activity: string, steps: readonly Todo[], spent: Effort): Line[] {
  const [current] = withStatus(steps, "open");
  const facts = [
    activity,
    steps.length > 0 && progressOf(steps),
    formatDuration(spent.milliseconds),
    formatCost(spent.cost),
    title,
  ];
  const heading: Line = { text: facts.filter(Boolean).join(" · "), tone: "accent" };
  return current ? [heading, { text: `▶ ${excerpt(current.text, 200)}`, tone: "muted" }] : [heading];
}

/** What the user sees when a build has ended, as done or as failed. */
export function buildSummary(
  { result, check, spent }: BuildState,
  steps: readonly Todo[],
  verification?: Verification,
): string {
  const section = (heading: string, status: Todo["status"]): string[] => {
    const todos = withStatus(steps, status).map(({ text }) => `  ${excerpt(text, 100)}`);
    return todos.length > 0 ? [`${heading} (${todos.length}):`, ...todos] : [];
  };
  const isDone = result === "done";
  const attempts = verification?.history.filter((entry) => "output" in entry) ?? [];
  const output = isDone ? "" : (attempts.at(-1)?.output.trimEnd() ?? "");
  return [
    isDone ? "The build is done." : `The build failed: its check ${verification?.summary}.`,
    ...section("Done", "completed"),
    ...section("Cancelled", "cancelled"),
    ...section("Open", "open"),
    `Check: ${check?.command ?? "none was set."}`,
    ...attempts.map(({ summary }) => `  ${summary}`),
    ...(output === "" ? [] : output.split("\n").slice(-outputLinesShown)).map((line) => `  | ${line}`),
    `Spent: ${formatDuration(spent.milliseconds)}, ${formatSpending(spent)}.`,
    isDone
      ? "Put the plan away with /planit:finish."
      : "/planit:build auto runs the check again and has the agent repair it.",
  ].join("\n");
}
