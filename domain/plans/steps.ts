import { allOf, type Check, checkLine } from "./check-lines.ts";
import { type Part, partsUnder, textAt } from "./outline.ts";
import { splitLines, withoutEnding } from "./plan-lines.ts";
import { type Reading, readPlan } from "./reading.ts";
import type { WrittenStep } from "./step-titles.ts";
import { isQuestion } from "./title-words.ts";
import { isWork } from "./work-parts.ts";

/** The steps of a free-form plan, finished ones included. Undefined where they are left to the model. */
export function writtenSteps(plan: string): WrittenStep[] | undefined {
  return readPlan(plan).steps?.map(({ toggle: _, ...step }) => step);
}

/** The titles of the steps that are still to do. Undefined where the plan's steps are unclear. */
export function findSteps(plan: string): string[] | undefined {
  return writtenSteps(plan)?.flatMap(({ text, isTicked }) => (isTicked ? [] : text));
}

/** The check of the whole build, as opposed to a step's. */
export function planCheck(plan: string): string | undefined {
  return allOf(readPlan(plan).buildChecks.map(({ command }) => command));
}

/** Writes the build's check below the title, replaces it where it stands, or removes it. */
export function withPlanCheck(plan: string, command: string | undefined): string {
  const reading = readPlan(plan);
  const { buildChecks } = reading;
  const wanted = command?.trim() ? command : undefined;
  if (wanted === allOf(buildChecks.map((check) => check.command))) return plan;
  const mark = plan.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = splitLines(plan.slice(mark.length));
  const [first] = buildChecks;
  for (const check of buildChecks.slice(wanted ? 1 : 0)) removeCheck(lines, check, reading);
  if (wanted && first) {
    const old = lines[first.line] ?? "";
    const [lead = ""] = /^\s*(?:(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?)?/.exec(old) ?? [];
    const last = lines[first.end - 1] ?? "";
    lines.fill("", first.line, first.end);
    lines[first.line] = lead + checkLine(wanted) + last.slice(withoutEnding(last).length);
  } else if (wanted) insertCheck(lines, checkLine(wanted), reading);
  return mark + lines.join("");
}

/** Ticks or unticks steps, by their index in `writtenSteps`. Every other byte stays. */
export function withTicks(plan: string, ticks: ReadonlyMap<number, boolean>): string {
  return toggled(plan, (step, at) => ticks.get(at) === !step.isTicked);
}

/** The same for two plans that differ only in their ticks and in the build's check. */
export function withoutProgress(plan: string): string {
  const { lines, outline } = readPlan(plan);
  const texts = splitLines(plan);
  for (const { box, kind } of partsUnder(outline)) {
    if (!box || (kind === "row" && lines[box.line]?.text[box.to] !== "]")) continue;
    const text = texts[box.line] ?? "";
    texts[box.line] = text.slice(0, box.from) + (/[☐☒]/.test(textAt(lines, box)) ? "☐" : " ") + text.slice(box.to);
  }
  return withPlanCheck(
    toggled(texts.join(""), ({ isTicked }) => isTicked),
    undefined,
  );
}

/** What the plan lists under a title such as "Open questions", without what is ticked off or says "None". */
export function openQuestions(plan: string): string[] {
  const { lines, outline } = readPlan(plan);
  const questionsIn = (section: Part): string[] => {
    if (section.topic !== "questions") return section.children.flatMap(questionsIn);
    const listed = section.children.flatMap((part) =>
      part.kind === "lead-in" && !isQuestion(part.title) ? part.children : part,
    );
    const open = listed.filter(({ box }) => !box || !/x/i.test(textAt(lines, box)));
    if (listed.length > 0)
      return open.map(({ titlePlaces }) => titlePlaces.map((place) => textAt(lines, place)).join(" "));
    const prose = lines
      .slice(section.line + 1, section.end)
      .filter(({ text, isLiteral }) => !isLiteral && !/^\s*(?:---|\|[\s|:-]*$)/.test(text));
    return prose
      .map(({ text }) => text.trim())
      .join("\n")
      .split("\n\n")
      .map((text) => text.trim().replaceAll("\n", " "));
  };
  return questionsIn(outline).filter(
    (text) => text !== "" && !/^[*_(]*(?:~~|(?:none|n\/a|nothing|no open)\b[^?]*$)/i.test(text),
  );
}

function toggled(plan: string, isToggled: (step: WrittenStep, at: number) => boolean): string {
  const lines = splitLines(plan);
  const edits = readPlan(plan).steps?.flatMap((step, at) => (isToggled(step, at) ? step.toggle : [])) ?? [];
  // From the right, so that an edit does not move the next one on its line.
  for (const { line, from, to, text } of edits.sort((one, other) => other.from - one.from)) {
    const old = lines[line] ?? "";
    lines[line] = old.slice(0, from) + text + old.slice(to);
  }
  return lines.join("");
}

/** The line after the plan's title, or where the plan starts if it has none. */
function belowTitle({ lines, bodyStart, outline, steps }: Reading): number {
  const [first] = outline.children;
  const opensPlan = first && lines.slice(bodyStart, first.line).every(({ text }) => text.trim() === "");
  const isTitle =
    opensPlan &&
    /^\s*# /.test(lines[first.line]?.text ?? "") &&
    first.line !== steps?.[0]?.line &&
    (!first.topic || isWork(first));
  return isTitle ? first.line + 1 : bodyStart;
}

function insertCheck(lines: string[], check: string, reading: Reading): void {
  const { ending } = reading;
  const start = belowTitle(reading);
  const next = lines.findIndex((line, at) => at >= start && line.trim() !== "");
  const above = lines[start - 1];
  if (next >= 0) lines.splice(next, 0, check + ending, ending);
  else lines.splice(start, 0, above !== undefined && above === withoutEnding(above) ? ending + check : check + ending);
}

/** Takes the blank line that set it apart too. Lines are emptied, so that the others keep their numbers. */
function removeCheck(lines: string[], { line: at, end }: Check, reading: Reading): void {
  const isBlank = (line: number): boolean => lines[line]?.trim() === "";
  const hasEnding = lines[end - 1] !== withoutEnding(lines[end - 1] ?? "");
  const isLast = end > reading.lines.findLastIndex(({ text }) => text.trim() !== "");
  lines.fill("", at, end);
  if (!isLast && isBlank(end) && (isBlank(at - 1) || at === belowTitle(reading))) lines[end] = "";
  if (isLast && isBlank(at - 1)) lines[at - 1] = "";
  const last = hasEnding ? -1 : lines.findLastIndex((line) => line !== "");
  if (last >= 0) lines[last] = withoutEnding(lines[last] ?? "");
}
