import { remembered } from "../remembered.ts";
import { fileName, isListed, type Part, pathTo, sizeOf } from "./outline.ts";
import {
  introducesChoices,
  isPostponed,
  isQuestion,
  mentionsReference,
  otherWord,
  startsWithOrder,
  stepWord,
} from "./title-words.ts";
import type { Topic } from "./topics.ts";

export function isWork({ topic }: Part): boolean {
  return topic === "steps" || topic === "changes";
}

/** "Task 2", "Phase B", "第二步". */
export function isNamedStep({ ordinal }: Part): boolean {
  return stepWord.test(ordinal?.word ?? "");
}

/** Of the words that number steps, only this one never numbers a test's or a rollback's. */
export function isTask({ kind, ordinal }: Part): boolean {
  return kind === "heading" && ordinal?.word === "task";
}

/** Nothing under it is to be done. */
export const isAside = remembered((part: Part): boolean => {
  const { topic, kind, title, ordinal } = part;
  if (isListed(part) || isTitle(part)) return false;
  if (isPostponed(title)) return true;
  // Tasks often follow "Acceptance criteria" with no heading of their own.
  if (part.children.some((child) => isTask(child) && child.ordinal?.number === "1")) return false;
  const isChoice = kind === "lead-in" ? introducesChoices(title) : otherWord.test(ordinal?.word ?? "");
  return topic === "aside" || topic === "questions" || isChoice;
});

/** It explains, tests or sums up the work, so that steps which leave it out lose nothing. */
export const isBesideWork = remembered((part: Part): boolean => {
  if (isAside(part)) return true;
  if (isListed(part) || isTitle(part) || isNamedStep(part)) return false;
  if (part.topic) return !isWork(part);
  return part.kind !== "lead-in" && (mentionsReference(part.title) || isQuestion(part.title)) && !holdsThePlan(part);
});

/** Steps that have no heading of their own fall under the one before, such as "Status", and make up most of the plan. */
function holdsThePlan(section: Part): boolean {
  const isStep = (part: Part): boolean => isNamedStep(part) || (part.ordinal?.word === "" && hasBoxes(part));
  return shareOf([section]) > 0.75 && section.children.some((part) => part.kind === "heading" && isStep(part));
}

/** Whether it stands in a section that is beside the work. One that is called "Steps" is work wherever it is. */
export function isInReference(part: Part): boolean {
  const sections = sectionsOver(part);
  const nearest = sections.find(({ topic }) => topic !== undefined);
  const outermost = sections.findLast(
    (section) => section.kind !== "lead-in" && (isWork(section) || isBesideWork(section)),
  );
  if (!outermost || isWork(outermost)) return nearest !== undefined && !isWork(nearest);
  const isSteps = nearest?.topic === "steps" && (nearest.kind !== "lead-in" || outermost.kind !== "heading");
  return !isSteps || outermost.topic === "testing";
}

export function isUnder(part: Part, ...topics: Topic[]): boolean {
  return sectionsOver(part).some(({ topic }) => topic !== undefined && topics.includes(topic));
}

/** The root, or the heading that the whole plan stands under. */
export function isTitle(part: Part): boolean {
  const { parent } = part;
  if (!parent) return true;
  if (parent.parent || part.kind !== "heading" || part.topic === "aside" || part.topic === "questions") return false;
  const isFirst = parent.children.find(({ kind }) => kind === "heading") === part;
  return isFirst && (part.rank === 1 || (part.end === parent.end && !part.topic));
}

/** The parts that this one stands in, innermost first, without the plan's title. */
export function sectionsOver(part: Part): Part[] {
  return pathTo(part.parent).filter((section) => !isTitle(section));
}

export function isBoxed({ box, kind }: Part): boolean {
  return box !== undefined && kind !== "row";
}

export function hasBoxes(part: Part): boolean {
  return part.children.some((child) => isBoxed(child) || hasBoxes(child));
}

/** Its title is an order or names a file, as a chapter's does not. */
export function isAction({ title }: Part): boolean {
  return startsWithOrder(title) || fileName.test(title);
}

/** It says what to do or where: in its title, in a box, or by naming a file. */
export function looksLikeWork(part: Part): boolean {
  return isAction(part) || hasBoxes(part) || part.namesFile;
}

/** How much of the plan's text they make up, from 0 to 1. */
export function shareOf(parts: readonly Part[]): number {
  return sizeOf(parts) / (pathTo(parts[0]).at(-1)?.size ?? 1);
}

export function areMostly<T>(all: readonly T[], isSo: (one: T) => boolean): boolean {
  return all.filter(isSo).length * 2 > all.length;
}

/** Those that lie within no other, each once. */
export function outermostInOrder(parts: readonly Part[]): Part[] {
  const all = new Set(parts);
  return [...all]
    .filter((part) => !pathTo(part.parent).some((above) => all.has(above)))
    .sort((one, other) => one.line - other.line);
}
