import { allOf, type Check, checkAt } from "./check-lines.ts";
import { isDecorated } from "./done-marks.ts";
import { type FrontMatterTodo, frontMatterTodos } from "./front-matter-todos.ts";
import { indentOf, outlineOf, type Part, partsUnder, textAt } from "./outline.ts";
import { type PlanLine, type PlanLines, planLines } from "./plan-lines.ts";
import { stepSeries } from "./step-series.ts";
import { ordinalOf, type WrittenStep } from "./step-titles.ts";
import { bareTitle, type Tick, tickOf, tickOfTodo } from "./ticks.ts";
import { isAside } from "./work-parts.ts";

export interface Reading extends PlanLines {
  readonly outline: Part;
  /** The plan's own line ending. */
  readonly ending: string;
  /** Undefined where they are left to the model. */
  readonly steps?: readonly (WrittenStep & Tick)[];
  /** The checks that belong to no step. */
  readonly buildChecks: readonly Check[];
}

/** A longer text is no plan that a person will approve. */
const maxPlanCharacters = 1_000_000;

export function readPlan(plan: string): Reading {
  const text = planLines(plan);
  const { lines } = text;
  const isTooLong = plan.length > maxPlanCharacters;
  const outline = outlineOf(isTooLong ? [] : lines);
  const ending = /\r\n?|\n/.exec(plan)?.[0] ?? "\n";
  const checks = checksOf(lines);
  const todos = isTooLong ? undefined : frontMatterTodos(text.frontMatter);
  const series = todos?.length === 0 && !text.hidesHeadings ? stepSeries(outline) : undefined;
  const ends = stepEnds(series ?? [], lines, checks);
  const steps = series ? stepsOf(series, ends, lines, checks) : todoSteps(todos, lines, ending);

  // Where the steps are not known, a check in any section but the one on testing may be a step's.
  const mayBeStep = (part: Part): boolean =>
    (part.rank > 1 || part.line > firstLine) && part.kind !== "lead-in" && part.topic !== "testing";
  const firstLine = outline.children[0]?.line ?? 0;
  const others = [...checks];
  for (const [at, { line }] of series?.entries() ?? []) others.fill(undefined, line, ends[at]);
  for (const part of partsUnder(outline)) {
    if (isAside(part) || (!series && mayBeStep(part))) others.fill(undefined, part.line, part.end);
  }
  const buildChecks = others.flatMap((check) => (check && !check.saysMore ? check : []));
  return { ...text, outline, ending, steps, buildChecks };
}

/** By line. One that is indented as code, four columns past the text above it, is an example. */
function checksOf(lines: readonly PlanLine[]): (Check | undefined)[] {
  let margin = Infinity;
  let isIndentedCode = false;
  return lines.map(({ text, isLiteral }, line) => {
    if (isLiteral || text.trim() === "") return undefined;
    isIndentedCode = indentOf(text) >= margin + 4 && (isIndentedCode || lines[line - 1]?.text.trim() === "");
    if (isIndentedCode) return undefined;
    margin = indentOf(text) + (/^(?:[-*+]|\d+[.)]) +/.exec(text.trimStart())?.[0].length ?? 0);
    return checkAt(lines, line);
  });
}

/** What stands between two steps, with no heading over it, belongs to the first. */
function stepEnds(
  series: readonly Part[],
  lines: readonly PlanLine[],
  checks: readonly (Check | undefined)[],
): number[] {
  let hasChecksBetween = false;
  return series.map((step, at) => {
    const next = series[at + 1]?.line;
    if (next === undefined && !hasChecksBetween) return step.end;
    let end = step.end;
    while (end < (next ?? lines.length) && (lines[end]?.isLiteral || !/^\s*#+ /.test(lines[end]?.text ?? ""))) end++;
    hasChecksBetween ||= checks.slice(step.end, end).some(Boolean);
    return end;
  });
}

function stepsOf(
  series: readonly Part[],
  ends: readonly number[],
  lines: readonly PlanLine[],
  checks: readonly (Check | undefined)[],
): (WrittenStep & Tick)[] {
  const isLeadingMarkTick = !series.some(({ title }) => isDecorated(title));
  return series.flatMap((step, at) => {
    const text = titleOf(step, lines, isLeadingMarkTick);
    if (text === "" || /^(?:[^~]{0,16}[\d:.] |[*_]*)~~(?:[^~]*~~(?:$|[*_]| ?[(—–-]))/.test(text)) return [];
    const check = allOf(checks.slice(step.line, ends[at]).flatMap((found) => found?.command ?? []));
    return { text, line: step.line, ...(check && { check }), ...tickOf(step, lines, isLeadingMarkTick) };
  });
}

/** A title that is only a number borrows the first line below it. */
function titleOf(step: Part, lines: readonly PlanLine[], isLeadingMarkTick: boolean): string {
  const written = step.titlePlaces.map((place, at) => bareTitle(textAt(lines, place), at === 0 && isLeadingMarkTick));
  const title = written.join(" ").replace(/\s+/g, " ").trim();
  if (ordinalOf(title)?.rest !== "") return title;
  const below = lines.slice(step.line + 1, step.end).find(({ text, isLiteral }) => !isLiteral && text.trim() !== "");
  const firstLine = below?.text.trim().replace(/^(?:[-*+]|#+|\d+[.)])\s+(?:\[.\]\s+)?/, "");
  return firstLine ? `${title.replace(/[:.]$/, "")}: ${firstLine}` : title;
}

function todoSteps(
  todos: FrontMatterTodo[] | undefined,
  lines: readonly PlanLine[],
  ending: string,
): (WrittenStep & Tick)[] | undefined {
  if (!todos?.length) return undefined;
  return todos
    .filter(({ status }) => !status || !/^["']?cancell?ed/i.test(textAt(lines, status)))
    .map((todo) => ({ text: todo.content, line: todo.line, ...tickOfTodo(todo, lines, ending) }));
}
