import { headingOver, isSection, type Part, partsUnder, pathTo } from "./outline.ts";
import { isChapters, isNamed, outermostRuns, type Run, runsIn, stepsOfRuns } from "./section-runs.ts";
import { isQuestion, mentionsPlan, mentionsWork, startsWithOrder, stepWord } from "./topics.ts";
import {
  hasBoxes,
  isAside,
  isBesideWork,
  isBoxed,
  isInReference,
  isTitle,
  isUnder,
  isWork,
  outermostInOrder,
  sectionsOver,
} from "./work-parts.ts";
import { isNumbered, isShare, stepsUnderWork } from "./work-sections.ts";

/** A way to read a plan. It gives no steps where it does not apply, and undefined where it cannot tell which. */
type Way = (parts: readonly Part[]) => readonly Part[] | undefined;

const ways: readonly Way[] = [namedSections, numberedSections, checklists, stepsUnderWork, sectionsByFile, onlySeries];
/** A series that nothing marks as the work must make up this much of the outline. */
const minShare = 0.4;

/** The outermost series of parts that covers the work. Undefined where that is unclear. */
export function stepSeries(root: Part): readonly Part[] | undefined {
  const parts = partsUnder(root).filter((part) => !sectionsOver(part).some(isAside));
  for (const way of ways) {
    const found = way(parts);
    if (found?.length === 0) continue;
    const steps = found && (groupsOf(found) ?? found);
    return steps && !leavesWorkOut(steps, parts) && !isDoubtful(steps) ? steps : undefined;
  }
  return undefined;
}

/** Headings that each have their own "Changes:" or their own box for "Step 1" are the steps, and not what they list. */
function groupsOf(steps: readonly Part[]): Part[] | undefined {
  const startsOver = ({ kind, ordinal, parent }: Part): boolean =>
    kind === "item" &&
    ((ordinal?.number === "1" && stepWord.test(ordinal.word)) || (parent?.kind === "lead-in" && isWork(parent)));
  const headingsOver = (some: readonly Part[]): Part[] => [...new Set(some.flatMap((step) => headingOver(step) ?? []))];
  if (headingsOver(steps.filter(startsOver)).length < 2) return undefined;
  const groups = headingsOver(steps);
  return outermostInOrder(groups).length === groups.length ? groups : undefined;
}

/** "Task 1", "Phase B", "第二步". */
function namedSections(parts: readonly Part[]): readonly Part[] | undefined {
  const runs = outermostRuns(runsIn(parts).filter((run) => isNamed(run) || isWorkRun(run))).filter(isNamed);
  const inner = new Set(runs.flat().flatMap(partsUnder));
  const hasWorkElsewhere = parts.some(
    (part) => isWork(part) && !isTitle(part) && !inner.has(part) && !isInReference(part),
  );
  // Steps often follow "File structure" or "Prerequisites" with no heading of their own.
  const isStray = (run: Run): boolean => !isUnder(run[0], "testing") && (!hasWorkElsewhere || run.some(hasBoxes));
  const main = runs.filter((run) => !run.every(isInReference));
  const strays = runs.filter(isStray);
  const isHeaded = ([first]: Run): boolean => first.kind === "heading";
  const best = [main.filter(isHeaded), strays.filter(isHeaded), main, strays].find(({ length }) => length > 0);
  // Of rivals, a series counts for more than a lone "Phase 1", and one that is called the work for more still.
  const series = best?.filter(({ length }) => length > 1) ?? [];
  const called = series.filter(([first]) => isUnder(first, "steps"));
  const steps = stepsOfRuns(best ?? []) ?? stepsOfRuns(called.length > 0 ? called : series);
  if (best && !steps?.length) return undefined;
  const around = pathTo(steps?.[0]);
  const isLone = steps?.length === 1 && best?.flat().length === 1;
  if (isLone && parts.some((part) => isWork(part) && !inner.has(part) && !around.includes(part))) return [];
  // An ExecPlan keeps the state of its milestones in a checklist.
  const progress = boxesIn(parts).filter((box) => isUnder(box, "progress"));
  return steps?.length && progress.length >= steps.length && !steps.some(hasBoxes) ? progress : steps;
}

/** "1.", "2.1", "Fix 3": under a heading that names the work, or as the plan's own sections. */
function numberedSections(parts: readonly Part[]): readonly Part[] | undefined {
  const runs = outermostRuns(runsIn(parts).filter(isWorkRun));
  const underSteps = runs.filter(([first]) => isUnder(first, "steps"));
  const underWork = runs.filter(([first]) => isUnder(first, "changes"));
  const shares = parts.filter((part) => isShare(part) && !isTitle(part) && !isUnder(part, "steps", "changes"));
  if (underSteps.length === 0 && underWork.length > 0 && shares.length > 1) return stepsUnderWork(parts);
  return stepsOfRuns([underSteps, underWork, runs].find(({ length }) => length > 0) ?? []);
}

function isWorkRun(run: Run): boolean {
  const [first] = run;
  if (isChapters(run) || isInReference(first)) return false;
  const isPlaced = isUnder(first, "steps", "changes") || sectionsOver(first).length === 0;
  return (isPlaced && run.length > 1) || (first.kind === "heading" && run.some(hasBoxes));
}

function checklists(parts: readonly Part[]): readonly Part[] | undefined {
  const boxes = boxesIn(parts);
  const progress = boxes.filter((box) => isUnder(box, "progress"));
  const main = boxes.filter((box) => !isInReference(box));
  const unboxed = stepsUnderWork(parts.filter((part) => !hasBoxes(part))) ?? [];
  const rivals = unboxed.filter((step) => isNumbered(step) || isSection(step)).length;
  // A checklist of tests joins the plan's own checklists, but does not stand in for steps that are written otherwise.
  if (main.length === 0) return progress.length >= rivals ? progress : [];
  const isCalledWork = main.some((box) => isUnder(box, "steps", "changes"));
  if (rivals > (isCalledWork ? main.length : 0)) return [];
  // An item that lacks a box, in a list where others have one, is a step all the same.
  const listOf = (item: Part): string => `${item.parent?.line} ${isNumbered(item)}`;
  const lists = new Set(main.map(listOf));
  const plain = parts.filter((part) => part.kind === "item" && lists.has(listOf(part)) && !hasBoxes(part));
  return outermostInOrder([...boxes.filter((box) => !isUnder(box, "progress")), ...plain]);
}

function boxesIn(parts: readonly Part[]): Part[] {
  return parts.filter((part) => isBoxed(part) && part.title !== "" && !pathTo(part.parent).some(isBoxed));
}

/** A run or a numbered list that has no rival, whatever the heading above it is called. */
function onlySeries(parts: readonly Part[]): readonly Part[] | undefined {
  const shareOf = (series: readonly Part[]): number =>
    (series.length + series.flatMap(partsUnder).length) / parts.length;
  const main = parts.filter((part) => !isInReference(part));
  const runs = outermostRuns(runsIn(main).filter((run) => run.length > 1 && !isChapters(run)));
  if (runs.length > 0) return runs.length === 1 && shareOf(runs.flat()) >= minShare ? stepsOfRuns(runs) : undefined;
  const items = main.filter((part) => isNumbered(part) && !pathTo(part.parent).some(({ kind }) => kind === "item"));
  const isOneList = items.every((item, at) => item.parent === items[0]?.parent || item.listNumber === at + 1);
  const isBare = !parts.some((part) => isSection(part) && !isTitle(part) && !isBesideWork(part));
  const isUntitled = items.every((item) => sectionsOver(item).length === 0);
  const isWhole = isUntitled ? isBare : shareOf(items) >= minShare;
  return items.length > 0 && isOneList && isWhole && !items.every(({ title }) => isQuestion(title)) ? items : undefined;
}

/** A plan with no other steps may give each file that it changes a section. */
function sectionsByFile(parts: readonly Part[]): readonly Part[] {
  const lists = parts.filter(({ kind, topic }) => kind === "heading" && topic === "files");
  const files = lists.map(({ children }) => children.filter((part) => part.kind === "heading" && !isAside(part)));
  const areFiles = (headings: readonly Part[]): boolean =>
    headings.some(({ title, ordinal }) => ordinal || /\w[./]\w/.test(title));
  return files.every(areFiles) ? files.flat() : [];
}

/** Headings that only their numbers mark as steps may be chapters, so each must look like work, and no other may. */
function isDoubtful(steps: readonly Part[]): boolean {
  const isMarked = (step: Part): boolean =>
    !isSection(step) ||
    hasBoxes(step) ||
    stepWord.test(step.ordinal?.word ?? "") ||
    isUnder(step, "steps", "changes", "files");
  if (steps.some(isMarked)) return false;
  const prose = steps.filter((step) => !step.ordinal?.word && isBesideWork(step) && step.topic !== "testing");
  const areOrders = steps.filter(({ title }) => startsWithOrder(title)).length * 2 > steps.length;
  const last = steps.at(-1);
  const after = last?.parent?.children.filter(({ rank, line }) => rank === last.rank && line > last.line) ?? [];
  return !areOrders && (prose.length > 0 || after.some((part) => !isBesideWork(part) && !isWork(part)));
}

/** Whether something outside the steps looks like work. What is under a second heading for the work says it again. */
function leavesWorkOut(steps: readonly Part[], parts: readonly Part[]): boolean {
  const above = new Set(steps.flatMap((step) => pathTo(step.parent)));
  const inside = new Set([...steps, ...steps.flatMap(partsUnder)]);
  const isElsewhere = (part: Part): boolean => !inside.has(part) && !above.has(part);
  const isRestated = (part: Part): boolean => pathTo(part).some((section) => isWork(section) && isElsewhere(section));
  const unexplained = parts.filter(
    (part) => isElsewhere(part) && !isInReference(part) && !isBesideWork(part) && !isRestated(part),
  );
  const areNamed = steps.some(({ ordinal }) => ordinal?.word);
  // A group that stands beside those with steps, such as "Frontend" beside "Backend", is work as they are.
  const groups = [...above].filter(
    (part) =>
      part.kind === "heading" &&
      !isTitle(part) &&
      !isWork(part) &&
      !isBesideWork(part) &&
      !(areNamed && mentionsPlan(part.title)),
  );
  const homes = new Set(groups.map(({ parent }) => parent));
  const isGroup = (part: Part): boolean =>
    part.kind === "heading" && homes.has(part.parent) && (!areNamed || part.ordinal !== undefined);
  const isMoreWork = (part: Part): boolean =>
    part.kind === "heading" && above.has(part.parent ?? part) && mentionsWork(part.title) && !isTitle(part);
  return unexplained.some((part) => isBoxed(part) || isGroup(part) || isMoreWork(part));
}
