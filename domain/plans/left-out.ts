import { fileName, isSection, type Part, partsUnder, pathTo, sizeOf } from "./outline.ts";
import { wordsOf } from "./step-titles.ts";
import { choresIn, mentionsPlan, mentionsSchedule, mentionsWork, namesChore, startsWithOrder } from "./title-words.ts";
import {
  areMostly,
  hasBoxes,
  isAction,
  isAside,
  isBesideWork,
  isBoxed,
  isInReference,
  isNamedStep,
  isTitle,
  isUnder,
  isWork,
  sectionsOver,
} from "./work-parts.ts";
import { isLoose, isShare } from "./work-sections.ts";

/** The plan as seen from one choice of steps. */
interface Surroundings {
  readonly steps: readonly Part[];
  /** The steps, and all that stands under them. */
  readonly inside: ReadonlySet<Part>;
  /** The sections that the steps stand in, without the plan's title. */
  readonly around: readonly Part[];
  /** What is neither in a step nor above one. */
  readonly elsewhere: readonly Part[];
  /** What is neither a step nor known to explain, test or repeat them. */
  readonly unexplained: readonly Part[];
  /** The outermost sections among those. */
  readonly neighbours: readonly Part[];
}

/** Whether something outside the steps looks like work. */
export function leavesWorkOut(steps: readonly Part[], parts: readonly Part[]): boolean {
  const plan = surroundingsOf(steps, parts);
  return (
    plan.unexplained.some(isBoxed) ||
    leavesGroupOut(plan) ||
    leavesTwinOut(steps, parts) ||
    leavesNumberOut(plan) ||
    leavesStartOut(plan) ||
    leavesSectionOut(plan) ||
    leavesFilesOut(plan, parts) ||
    isOutweighed(plan)
  );
}

function surroundingsOf(steps: readonly Part[], parts: readonly Part[]): Surroundings {
  const above = new Set(steps.flatMap((step) => pathTo(step.parent)));
  const inside = new Set([...steps, ...steps.flatMap(partsUnder)]);
  const isElsewhere = (part: Part): boolean => !inside.has(part) && !above.has(part);
  // What is under a second heading for the work says it again.
  const isRepeated = (part: Part): boolean => pathTo(part).some((section) => isWork(section) && isElsewhere(section));
  const elsewhere = parts.filter(isElsewhere);
  const unexplained = elsewhere.filter(
    (part) => !isTitle(part) && !isInReference(part) && !isBesideWork(part) && !isRepeated(part),
  );
  const neighbours = unexplained.filter((part) => isSection(part) && above.has(part.parent ?? part));
  return { steps, inside, around: [...above].filter((part) => !isTitle(part)), elsewhere, unexplained, neighbours };
}

/** A group that stands beside those with steps, such as "Frontend" beside "Backend", is work as they are. */
function leavesGroupOut({ steps, around, neighbours }: Surroundings): boolean {
  const areNamed = steps.some(isNamedStep);
  const holdsAll = (part: Part): boolean =>
    isWork(part) || isBesideWork(part) || mentionsWork(part.title) || (areNamed && mentionsPlan(part.title));
  const homes = new Set(
    around.filter((part) => part.kind === "heading" && !holdsAll(part)).map(({ parent }) => parent),
  );
  // Around "Step 1" and "Step 2" a design has chapters too, so only the next section counts, if it names files.
  const isGroup = ({ ordinal, line, namesFile }: Part): boolean =>
    !areNamed || ordinal !== undefined || (namesFile && line === steps.at(-1)?.end);
  return neighbours.some((part) => part.kind === "heading" && homes.has(part.parent) && isGroup(part));
}

/** If the steps are the "Fixes" of one screen, the "Fixes" of the next are work too. */
function leavesTwinOut(steps: readonly Part[], parts: readonly Part[]): boolean {
  const homes = new Set(steps.flatMap(({ parent }) => (parent && isWork(parent) ? parent : [])));
  const titles = new Set([...homes].map(({ title }) => title));
  const owners = new Set([...homes].map(({ parent }) => parent));
  const covered = new Set(steps.flatMap(partsUnder));
  const isTwin = (part: Part): boolean => titles.has(part.title) && !owners.has(part.parent) && !covered.has(part);
  return parts.some((part) => isSection(part) && isTwin(part) && !isInReference(part));
}

/** Numbered tasks that stand elsewhere repeat the steps only if the steps hold their numbers too. */
function leavesNumberOut({ inside, elsewhere }: Surroundings): boolean {
  const isNumberedTask = (part: Part): boolean => isBoxed(part) && part.ordinal?.word === "";
  const numbers = new Set([...inside].filter(isNumberedTask).map(({ ordinal }) => ordinal?.number));
  const isMissing = (part: Part): boolean => isNumberedTask(part) && !numbers.has(part.ordinal?.number);
  return numbers.size > 0 && elsewhere.some((part) => isMissing(part) && !isInReference(part));
}

/** Before "Batch 2" may stand a "Start here: batch 1". */
function leavesStartOut({ steps, neighbours }: Surroundings): boolean {
  const { word = "", number = "" } = steps.find(isNamedStep)?.ordinal ?? {};
  const namesFirst = ({ title }: Part): boolean => ` ${wordsOf(title)} `.includes(` ${word} 1 `);
  return Number(number) > 1 && neighbours.some(namesFirst);
}

/** A section asks for work by its title or, after the steps, by what it lists. */
function leavesSectionOut({ steps, around, neighbours }: Surroundings): boolean {
  // Milestones that a Progress list stands in for may come after it.
  const start = around.some(({ topic }) => topic === "progress") ? Infinity : (steps[0]?.line ?? 0);
  const areNamed = steps.some(isNamedStep);
  const areDeclared = areNamed || (around.some(isWork) && steps.every((step) => isSection(step) && step.ordinal));
  const areOneShare = around.some(isShare);
  const chores = new Set(steps.flatMap((step) => [step, ...step.children]).flatMap(({ title }) => choresIn(title)));
  const listsOrders = ({ children }: Part): boolean =>
    areMostly(children, ({ kind, title }) => kind !== "lead-in" && startsWithOrder(title));
  // What comes before declared steps, and any numbered chapter there, mostly designs what the steps build.
  const asksBefore = (section: Part): boolean => {
    const isOrder = startsWithOrder(section.title);
    const isPreparation = listsOrders(section) || (isOrder && section.parent === steps[0]?.parent);
    return (isOrder || mentionsWork(section.title)) && !section.ordinal && (!areDeclared || isPreparation);
  };
  const asksAfter = (section: Part): boolean => {
    const { title, namesFile } = section;
    // "Documentation updates" only gives the details of a step that mentions the docs.
    if (areDeclared && choresIn(title).some((chore) => chores.has(chore))) return false;
    const goesOn = (isNamedStep(section) && !areNamed) || (namesFile && areOneShare);
    const isOrder = startsWithOrder(title) && !mentionsSchedule(title);
    return mentionsWork(title) || isOrder || goesOn || namesChore(title) || listsOrders(section);
  };
  return neighbours.some((part) => part.kind === "heading" && (part.line < start ? asksBefore : asksAfter)(part));
}

/** Changes that go file by file do not cover a file that has a section of its own, or is listed as new. */
function leavesFilesOut({ steps, inside }: Surroundings, parts: readonly Part[]): boolean {
  if (!steps.every((step) => isUnder(step, "changes") && !isNamedStep(step))) return false;
  const files = parts.filter((part) => part.parent?.topic === "files" && isAction(part) && !inside.has(part));
  if (files.some(({ kind }) => kind === "heading")) return true;
  const isNew = ({ title }: Part): boolean => /^\W*(?:new|create)\b|\((?:new|create)\b/i.test(title);
  const nameIn = ({ title }: Part): string | undefined => fileName.exec(title)?.[0].replace(/[/`]/g, "");
  const named = new Set([...inside].map(nameIn));
  const isMissing = (file: Part): boolean => pathTo(file).slice(0, 2).some(isNew) && !named.has(nameIn(file));
  return steps.every(nameIn) && files.some(isMissing);
}

/** Steps that nothing marks must outweigh what they leave out, and a schedule the numbered sections that it arranges. */
function isOutweighed({ steps, around, elsewhere, neighbours }: Surroundings): boolean {
  const numbered = elsewhere.filter(
    (part) => part.kind === "heading" && part.ordinal?.word && part.ordinal.isSetOff && !isAside(part),
  );
  if (!steps.some(isMarked)) return sizeOf(neighbours) > sizeOf(steps) || numbered.some(isNamedStep);
  return around.some(({ title }) => mentionsSchedule(title)) && sizeOf(numbered) > sizeOf(steps);
}

/** Something besides its place in a list says that it is a step. */
function isMarked(step: Part): boolean {
  if (isBoxed(step) || hasBoxes(step) || isNamedStep(step)) return true;
  if (isSection(step) && (isAction(step) || isUnder(step, "files"))) return true;
  return sectionsOver(step).some((section) => isWork(section) && !isLoose(section));
}
