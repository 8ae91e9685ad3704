import type { Verification } from "../checks/check.ts";
import { type Refusal, refuse } from "../refusal.ts";
import type { Line } from "../text/line.ts";
import { excerpt } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { type Todo, type TodoList, withStatus } from "../todos/todos.ts";
import { briefList } from "../todos/wording.ts";
import { formatCost, formatSpending } from "../turns/usage.ts";
import type { BuildState } from "./state.ts";

const outputLinesShown = 15;

export interface BuildRequest {
  readonly how?: "auto" | "manual" | "fresh";
  readonly check?: string;
}

export function parseBuildRequest(typed: string): BuildRequest | Refusal {
  const usage = refuse('Use /planit:build [auto|manual|fresh] [--check "<command>"].');
  const [, before = "", given] = /^(.*?)(?:(?<=^|\s)--check(?:=|\s+|$)(.*))?$/s.exec(typed.trim()) ?? [];
  // Quotes around the whole command are ours. Any others are the shell's.
  const [, double, single, after = ""] =
    /^(?:["“]((?:[^"”\\]|\\.)*)["”]|'([^']*)')(?:\s+(auto|manual|fresh))?$/is.exec(given ?? "") ?? [];
  const check = double?.replaceAll('\\"', '"') ?? single ?? given;
  if (check?.trim() === "") return refuse(`--check needs a command. ${usage.reason}`);
  if (check !== undefined && check === given && /^["'“]/.test(check)) {
    return refuse(
      `The quotes after --check do not enclose the whole command. Write a quote inside it as \\". ${usage.reason}`,
    );
  }
  const how = `${before} ${after}`.trim().toLowerCase();
  if (how === "") return { check };
  return how === "auto" || how === "manual" || how === "fresh" ? { how, check } : usage;
}

/** The plan's steps in its order, then the todos that were added during the build. */
export function stepsOf({ key, steps }: BuildState, { byId }: TodoList): Todo[] {
  const own = new Set(steps);
  const added = [...byId.values()].filter((todo) => todo.plan === key && !own.has(todo.id) && !isDropped(todo));
  return [...steps.flatMap((id) => byId.get(id) ?? []), ...added];
}

/** Cancelled because a new version of the plan no longer had it, or because the plan was put away. */
export function isDropped({ status, closedBy }: Todo): boolean {
  return status === "cancelled" && closedBy === "plan";
}

const closing =
  'As you finish each step, call todo with action "complete" and its id. If one turns out not to be needed, cancel it and say why.';

export function buildPrompt(open: readonly Todo[], stage: "make todos" | "start" | "go on"): string {
  const openings = {
    "make todos": `Build the plan. First create a todo for each of its steps that is still to do, then work through them in order.${open.length > 0 ? " These exist already; cancel any that the plan no longer has:" : ""}`,
    start: "Build the plan. Work through its open steps in order:",
    "go on": "Go on with the plan, from the first of these open steps:",
  };
  return `${openings[stage]}\n${briefList(open)}`.trimEnd().concat(`\n\n${closing}`);
}

export function progressOf(steps: readonly Todo[]): string {
  return `${steps.length - withStatus(steps, "open").length}/${steps.length}`;
}

export function buildWidget(
  title: string,
  activity: string,
  steps: readonly Todo[],
  spent: BuildState["spent"],
): Line[] {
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
