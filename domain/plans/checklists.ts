import { headingOver, isSection, type Part, pathTo } from "./outline.ts";
import { hasBoxes, isBoxed, isInReference, isNamedStep, isUnder, outermostInOrder } from "./work-parts.ts";
import { isNumbered, stepsUnderWork } from "./work-sections.ts";

const maxUndividedBoxes = 12;

/** The checklist that keeps their state. A log that has only reached the second of five would make three vanish. */
export function progressOf(milestones: readonly Part[], parts: readonly Part[]): Part[] | undefined {
  const progress = boxesIn(parts).filter((box) => headingOver(box)?.topic === "progress");
  const named = milestonesIn(progress);
  const namesAll = named.size === 0 || milestones.every(({ ordinal }) => !ordinal || named.has(ordinal.number));
  return namesAll && progress.length >= milestones.length && !milestones.some(hasBoxes) ? progress : undefined;
}

function milestonesIn(progress: readonly Part[]): Set<string | undefined> {
  const mentions = progress.flatMap(({ title }) => [...title.matchAll(/\b(?:milestone|phase|m) ?(\d+)/gi)]);
  return new Set(mentions.map(([, number]) => number));
}

export function checklists(parts: readonly Part[]): readonly Part[] | undefined {
  const boxes = boxesIn(parts);
  const progress = boxes.filter((box) => isUnder(box, "progress"));
  // Numbered tasks may stand under "Overview" or "Status", with no heading of their own.
  const isNumberedTask = (box: Part): boolean => box.ordinal?.word === "" && !isUnder(box, "testing", "progress");
  const main = boxes.filter((box) => !isInReference(box) || isNumberedTask(box));
  const unboxed = stepsUnderWork(parts.filter((part) => !hasBoxes(part))) ?? [];
  const rivals = unboxed.filter((step) => isNumbered(step) || isSection(step)).length;
  // A checklist of tests joins the plan's own checklists, but does not stand in for steps that are written otherwise.
  // Nor does a longer list stand in for milestones, as it may give the details of only one.
  if (main.length === 0) return progress.length >= rivals || milestonesIn(progress).size > 1 ? progress : [];
  const isCalledWork = main.some((box) => isUnder(box, "steps", "changes"));
  const areNumbered = main.every(isNumberedTask);
  if (!areNumbered && rivals > (isCalledWork ? main.length : 0)) return [];
  // An item that lacks a box, in a list where others have one, is a step all the same.
  const listOf = (item: Part): string => `${item.parent?.line} ${isNumbered(item)}`;
  const lists = new Set([...main, ...numberedOnFrom(main, parts)].map(listOf));
  const plain = parts.filter((part) => part.kind === "item" && lists.has(listOf(part)) && !hasBoxes(part));
  // Among numbered tasks, one that lacks a number too is a detail that was not indented.
  const end = areNumbered ? (main.at(-1)?.line ?? 0) : 0;
  const tasks = plain.filter(({ ordinal, line }) => ordinal || line >= end);
  // Boxes that are all numbered are the whole series, and a checklist of tests or notes does not join them.
  const isCounted = (box: Part): boolean => box.ordinal?.word === "" || isNamedStep(box);
  const areCounted = main.length > 1 && main.every(isCounted);
  const isApart = (box: Part): boolean => areCounted && !isCounted(box) && isUnder(box, "testing", "context");
  const joined = boxes.filter((box) => !isUnder(box, "progress") && !isApart(box));
  const steps = outermostInOrder([...joined, ...tasks]);
  return dividingHeadings(steps) ?? steps;
}

/** The boxes of a long checklist without numbers are sub-steps of the headings that divide it. */
function dividingHeadings(boxes: readonly Part[]): Part[] | undefined {
  if (boxes.length <= maxUndividedBoxes || boxes.some((box) => box.ordinal || isNumbered(box))) return undefined;
  const paths = boxes.map((box) => pathTo(box).reverse());
  const depth = paths[0]?.findIndex((part, at) => paths.some((path) => path[at] !== part)) ?? 0;
  const groups = [...new Set(paths.flatMap((path) => path[depth] ?? []))];
  return groups.length > 2 && groups.every(({ kind, topic }) => kind === "heading" && topic !== "steps")
    ? groups
    : undefined;
}

/** The items of a list whose numbers run on through several sections, if one of these steps is in it. */
function numberedOnFrom(steps: readonly Part[], parts: readonly Part[]): Part[] {
  const lists: Part[][] = [];
  for (const item of parts.filter((part) => isNumbered(part) && part.parent?.kind !== "item")) {
    const list = lists.at(-1);
    if (list?.at(-1)?.listNumber === (item.listNumber ?? 0) - 1) list.push(item);
    else lists.push([item]);
  }
  const taken = new Set(steps);
  return lists.filter((list) => list.some((item) => taken.has(item))).flat();
}

export function boxesIn(parts: readonly Part[]): Part[] {
  return parts.filter((part) => isBoxed(part) && part.title !== "" && !pathTo(part.parent).some(isBoxed));
}
