import type { Tokens } from "marked";
import { type Heading, type Listing, outlineOf, type Placed } from "./outline.ts";
import { stepNumber, type WrittenStep, wordsOf } from "./step-titles.ts";

/** A longer text is no plan that a person will approve, and would take long to parse. */
const maxPlanCharacters = 1_000_000;

const ticked =
  /^[\s*_]*(?:\[x\]|✅|✓|✔|☑)|(?:✅|✓|✔|\((?:done|completed?)\)|\[(?:x|done)\]| [—–-] (?:done|completed))(?:[\s*_]|\uFE0F)*$/iu;
const struckOut = /^[\s*_]*~~/;

/** Matches a whole heading, so that "CLI options" or "Rollback support" is still work to do. */
function titled(topics: string): RegExp {
  const before = "(?:open|remaining|other|key|known|possible|potential|design|manual|final) ";
  const after =
    " (?:steps|tasks|plan|work|ideas|list|checklist|considered|approaches|improvements|enhancements|strategy|procedure|(?:and|for|to) .*)";
  return new RegExp(`^(?:${before})*(?:${topics})(?:${after})?$`);
}

const notWork = titled(
  "questions|alternatives?|options|option \\w\\b.*|approaches|rejected.*|future|later|follow ups?|out of scope|not in scope|non goals|nice to haves?|rollback|(?:steps|how) to reproduce|repro(?:duction)?|risks",
);
/** Work, but beside the steps if the plan has any. */
const besideWork = titled(
  "testing|tests|test|verification|validation|qa|prerequisites|acceptance criteria|success criteria|definition of done|next",
);
/** What must hold in the end, which is nothing to do. */
const criteria = titled(
  "(?:acceptance|success|exit|completion|done) criteria|definition of done|done when|review checklist",
);
const choiceLeadIn = /\b(?:questions?|alternatives?|options|approaches|either|choose|pick|reproduce)\b/i;
const namesSteps =
  /\b(?:steps?|tasks?|to-?dos?|implementation|plan|work|changes|approach|fix|milestones?|phases?|actions?|sequence)\b/i;
const namesOther =
  /\b(?:decisions?|assumptions?|goals?|requirements?|constraints?|findings|notes?|context|background)\b/i;

/**
 * The steps of a free-form plan, from one source only: "Step N" headings, else checklists, else the one numbered
 * list that is plainly the steps. Finished ones are left out. Undefined where that is unclear.
 */
export function findSteps(plan: string): string[] | undefined {
  return writtenSteps(plan)?.flatMap(({ text, isTicked }) => (isTicked ? [] : text));
}

/** As `findSteps`, with the finished ones. */
export function writtenSteps(plan: string): WrittenStep[] | undefined {
  if (plan.length > maxPlanCharacters) return undefined;
  const { headings, listings } = outlineOf(plan);
  const stepHeadings = headings.filter((heading) => stepNumber.test(heading.text) && isWork(heading));
  const outermost = stepHeadings.filter(({ sections }) => !sections.some((section) => stepNumber.test(section)));
  if (outermost.length > 0) return outermost.flatMap((heading) => stepOf(headingText(heading)));

  const work = listings.filter((listing) => isWork(listing) && !listing.items.every(({ text }) => isQuestion(text)));
  const main = work.filter((listing) => !isUnder(besideWork, listing));
  const numbered = main.filter(({ start }) => start !== undefined);
  const labelled = numbered.filter(
    (listing) => namesSteps.test(labelOf(listing)) && !namesOther.test(labelOf(listing)),
  );
  // A checklist of tests joins the plan's own checklists, but does not stand in for steps that are written otherwise.
  const hasOnlyNumberedSteps = numbered.length > 0 && !main.some(({ items }) => checkboxes(items).length > 0);
  const checklists = work.filter((listing) => !isUnder(criteria, listing));
  const boxes = hasOnlyNumberedSteps ? [] : checklists.flatMap(({ items }) => checkboxes(items));
  if (boxes.length > 0) {
    return boxes.flatMap((box) => (isQuestion(box.text) ? [] : stepOf(ownText(box), box.checked)));
  }

  const isLone = numbered.length === 1 && numbered.every((listing) => labelOf(listing) === "");
  const [list, ...rivals] = isLone ? numbered : labelled;
  return list && rivals.length === 0 ? list.items.flatMap((item) => stepOf(ownText(item))) : undefined;
}

function isUnder(topic: RegExp, { sections }: Placed): boolean {
  return sections.some((section) => topic.test(wordsOf(section.replace(/^[\s\d.]+|\(.*\)/g, ""))));
}

function isWork(place: Placed): boolean {
  return !isUnder(notWork, place) && !choiceLeadIn.test(place.leadIn) && !isQuestion(place.leadIn);
}

function labelOf({ sections, leadIn }: Listing): string {
  return [...sections, leadIn].join(" ").trim();
}

function headingText({ text, firstLine }: Heading): string {
  const isBare = wordsOf(text.replace(stepNumber, "")) === "";
  return isBare && firstLine ? `${text.replace(/[\s:.]+$/, "")}: ${firstLine}` : text;
}

/** The outermost items that have a box. */
function checkboxes(items: readonly Tokens.ListItem[]): Tokens.ListItem[] {
  return items.flatMap((item) =>
    item.task ? item : item.tokens.flatMap((token) => (token.type === "list" ? checkboxes(token.items) : [])),
  );
}

function ownText({ tokens, text }: Tokens.ListItem): string {
  const first = tokens.find(({ type }) => type === "text" || type === "paragraph");
  return (first && "text" in first ? first.text : text).replace(/^\[ \]\s+/, "");
}

function isQuestion(text: string): boolean {
  return /[?？][*_]*$/.test(text.trimEnd().slice(-10));
}

/** None for an empty line, or one that is struck out. */
function stepOf(written: string, isChecked = false): WrittenStep[] {
  const text = written.replace(/\s+/g, " ").trim();
  const has = (mark: RegExp): boolean => mark.test(text) || mark.test(text.replace(stepNumber, ""));
  return text === "" || has(struckOut) ? [] : [{ text, isTicked: isChecked || has(ticked) }];
}
