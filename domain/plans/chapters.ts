import { type Part, partsUnder } from "./outline.ts";
import { isNamed, type Run, withoutClosing } from "./section-runs.ts";
import { mentionsPlan, mentionsSchedule, mentionsWork, startsWithOrder } from "./title-words.ts";
import {
  areMostly,
  hasBoxes,
  isAction,
  isBesideWork,
  isNamedStep,
  isUnder,
  isWork,
  sectionsOver,
} from "./work-parts.ts";
import { isNumbered } from "./work-sections.ts";

/** A step of more characters than this has room to ask for something. */
const essaySize = 400;

/** Whether the run numbers the chapters of a document, as in "1. Overview", "2. Design", "3. Steps". */
export function isChapters(run: Run): boolean {
  const [first] = run;
  const core = withoutClosing(run);
  if (dividesDocument(run)) return true;
  if (isNamed(run) || isUnder(first, "steps", "changes") || (core.length > 1 && core.every(hasBoxes))) return false;
  const opensWithProse = isProse(first) && (first.topic !== undefined || core.filter(isProse).length > 1);
  const hasWorkChapter = run.some((part) => part.topic === "steps" || (isWork(part) && part.children.length > 0));
  const hasKnownProse = run.some((part) => isProse(part) && part.topic !== undefined);
  return (
    opensWithProse ||
    (hasWorkChapter && (hasKnownProse || run.some(listsSteps)) && !areMostly(core, isAction)) ||
    run.filter(holdsNamedSteps).length === 1 ||
    areMostly(core, isEssay)
  );
}

/** "Part 1: Findings", "Part 2: Tasks": a document has parts too, and then one of them holds the steps. */
function dividesDocument(run: Run): boolean {
  if (run.length < 2 || !/^(?:part|teil|部分)$/.test(run[0].ordinal?.word ?? "")) return false;
  const [holder, other] = run.filter((part) => [part, ...partsUnder(part)].some(holdsNamedSteps));
  const name = holder?.ordinal?.rest ?? "";
  return !other && (mentionsWork(name) || mentionsPlan(name));
}

/** Headings that only their numbers mark as steps may still be chapters, so none may look like one, and no more follow. */
export function mayBeChapters(steps: readonly Part[]): boolean {
  const isMarked = (step: Part): boolean =>
    hasBoxes(step) || isNamedStep(step) || sectionsOver(step).some((over) => isWork(over) || mentionsWork(over.title));
  if (steps.some(isMarked)) return false;
  if (areMostly(steps, isAction)) return steps.some(({ topic }) => topic === "steps");
  const isChapter = (step: Part, at: number): boolean =>
    !step.ordinal?.word && isProse(step) && (at === 0 || step.topic !== undefined || !asksForWork(step));
  const last = steps.at(-1);
  const next = last?.parent?.children.find(({ rank, line }) => rank === last.rank && line > last.line);
  const isAtEnd = !next || isBesideWork(next) || isWork(next) || mentionsSchedule(next.title);
  return steps.some(isChapter) || !isAtEnd;
}

/** Boxes outweigh a word in the title, but not a whole title such as "Goal". */
function isProse(part: Part): boolean {
  return part.topic !== "testing" && isBesideWork(part) && (part.topic !== undefined || !hasBoxes(part));
}

function isEssay(part: Part): boolean {
  return part.ordinal?.word === "" && part.size > essaySize && !asksForWork(part);
}

/** An order may follow a label, as in "Server: add a route". */
function asksForWork(part: Part): boolean {
  const givesOrder = ({ title }: Part): boolean => title.split(/[:：]/, 2).some(startsWithOrder);
  return isAction(part) || hasBoxes(part) || [part, ...partsUnder(part)].some(givesOrder);
}

function listsSteps(part: Part): boolean {
  const isStep = (inner: Part): boolean => isNumbered(inner) || isNamedStep(inner);
  return part.topic === "steps" && partsUnder(part).filter(isStep).length > 1;
}

function holdsNamedSteps({ children }: Part): boolean {
  return children.some((child) => child.kind === "heading" && isNamedStep(child));
}
