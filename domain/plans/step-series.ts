import { isChapters } from "./chapters.ts";
import { boxesIn, checklists, progressOf } from "./checklists.ts";
import { headedSeries } from "./headed-series.ts";
import { leavesWorkOut } from "./left-out.ts";
import { headingOver, isSection, type Part, partsUnder, pathTo, sizeOf } from "./outline.ts";
import { outermostRuns, runsIn, stepsOfRuns } from "./section-runs.ts";
import { isQuestion } from "./title-words.ts";
import {
  isAside,
  isBesideWork,
  isInReference,
  isNamedStep,
  isTitle,
  isUnder,
  isWork,
  outermostInOrder,
  sectionsOver,
  shareOf,
} from "./work-parts.ts";
import { declaresSteps, isNumbered, stepsUnderWork } from "./work-sections.ts";

/** A way to read a plan. It gives no steps where it does not apply, and undefined where it cannot tell which. */
type Way = (parts: readonly Part[]) => readonly Part[] | undefined;

const ways: readonly Way[] = [numberedSections, checklists, stepsUnderWork, sectionsByFile, onlySeries, boxedScope];
/** A series that nothing marks as the work must make up this much of the plan. */
const minShare = 0.3;

/** The outermost series of parts that covers the work. Undefined where that is unclear. */
export function stepSeries(root: Part): readonly Part[] | undefined {
  const parts = partsUnder(root).filter((part) => !sectionsOver(part).some(isAside));
  let rejected: readonly Part[] = [];
  for (const way of ways) {
    const found = way(parts);
    if (!found) return undefined;
    const steps = groupsOf(found) ?? found;
    if (steps.length === 0 || !mayReplace(steps, rejected)) continue;
    if (!leavesWorkOut(steps, parts)) return steps;
    rejected = [...rejected, ...steps];
  }
  return undefined;
}

/** After a series that leaves work out, only one apart from it counts: the declared steps, or longer sections by file. */
function mayReplace(steps: readonly Part[], rejected: readonly Part[]): boolean {
  if (rejected.length === 0) return true;
  const taken = new Set(rejected);
  if (steps.some((step) => pathTo(step).some((part) => taken.has(part)))) return false;
  const areByFile = steps.every((step) => isUnder(step, "files")) && sizeOf(steps) > sizeOf(rejected);
  return areByFile || steps.every((step) => sectionsOver(step).some(declaresSteps));
}

/** Headings that each have their own "Changes:" or their own box for "Step 1" are the steps, and not what they list. */
function groupsOf(steps: readonly Part[]): Part[] | undefined {
  const startsOver = (step: Part): boolean =>
    step.kind === "item" &&
    ((step.ordinal?.number === "1" && isNamedStep(step)) || (step.parent?.kind === "lead-in" && isWork(step.parent)));
  const headingsOver = (some: readonly Part[]): Part[] => [...new Set(some.flatMap((step) => headingOver(step) ?? []))];
  if (headingsOver(steps.filter(startsOver)).length < 2) return undefined;
  const groups = headingsOver(steps);
  return outermostInOrder(groups).length === groups.length ? groups : undefined;
}

/** An ExecPlan keeps the state of its milestones in a checklist, which then takes their place. */
function numberedSections(parts: readonly Part[]): readonly Part[] | undefined {
  const steps = headedSeries(parts);
  return (steps?.length && progressOf(steps, parts)) || steps;
}

/** A plan with no other steps may give each file that it changes a section. */
function sectionsByFile(parts: readonly Part[]): readonly Part[] {
  const lists = parts.filter(({ kind, topic }) => kind === "heading" && topic === "files");
  const files = lists.map(({ children }) => children.filter((part) => part.kind === "heading" && !isAside(part)));
  const areFiles = (headings: readonly Part[]): boolean =>
    headings.some(({ title, ordinal }) => ordinal || /\w[./]\w/.test(title));
  return files.every(areFiles) ? files.flat() : [];
}

/** A run or a numbered list that has no rival, whatever the heading above it is called. */
function onlySeries(parts: readonly Part[]): readonly Part[] | undefined {
  // A plan with no other series may number the pieces of its scope.
  const main = parts.filter((part) => !isInReference(part) || (part.kind === "heading" && isInScope(part)));
  const [run, rival] = outermostRuns(runsIn(main).filter((run) => run.length > 1 && !isChapters(run)));
  const items = main.filter((part) => isNumbered(part) && !pathTo(part.parent).some(({ kind }) => kind === "item"));
  const isOneList = items.every((item, at) => item.parent === items[0]?.parent || item.listNumber === at + 1);
  if (rival || (!run && !isOneList)) return undefined;
  const steps = run ? stepsOfRuns([run]) : items;
  if (steps.length === 0) return [];
  const isUntitled = steps.every((step) => sectionsOver(step).length === 0);
  const isBare = !parts.some((part) => isSection(part) && !isTitle(part) && !isBesideWork(part));
  const isWhole = isUntitled ? isBare : shareOf(steps) >= minShare;
  return isWhole && steps.some(({ title }) => !isQuestion(title)) ? steps : undefined;
}

/** With no series at all, what the scope has boxes for is the work. */
function boxedScope(parts: readonly Part[]): readonly Part[] {
  return boxesIn(parts).filter(isInScope);
}

function isInScope({ parent }: Part): boolean {
  return /\bscope\b|范围|範囲|범위/i.test(parent?.title ?? "");
}
