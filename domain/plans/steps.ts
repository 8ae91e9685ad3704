import { Lexer, type Token, type Tokens } from "marked";

/** A longer text is no plan that a person will approve, and would take long to parse. */
const maxPlanCharacters = 1_000_000;

const stepHeading = /^[^\p{L}\p{N}]*step\s+\d+(?:\.\d+)*[a-z]?\b[\s*_:.)\]—–-]*/iu;
const ticked = /^[\s*_]*(?:\[x\]|✅|✓|✔|☑|~~)|(?:✅|✓|✔|\((?:done|completed?)\)|\[(?:x|done)\])(?:[\s*_]|\uFE0F)*$/iu;
const notSteps =
  /\b(?:questions?|alternatives?|options?|approaches|risks?|assumptions?|decisions?|trade-?offs?|considerations?|non-goals?|out of scope|not in scope|future|later|rejected|references?|criteria|requirements?|constraints?|background|findings|context|problems?|goals?|notes?|rollback|reproduce|either|choose|pick)\b/i;
const namesSteps =
  /\b(?:steps?|tasks?|to-?dos?|implementation|plan|checklist|work|changes|approach|milestones?|phases?|actions?)\b/i;

interface Listing {
  readonly items: readonly Tokens.ListItem[];
  readonly isOrdered: boolean;
  /** The heading or lead-in that it stands under. Empty under the document's title. */
  readonly label: string;
  readonly isAside: boolean;
}

/**
 * The steps of a free-form plan, from one source only: "Step N" headings, else checklists, else the one numbered
 * list that is plainly the steps. Finished ones are left out. Undefined where that is unclear.
 */
export function findSteps(plan: string): string[] | undefined {
  if (plan.length > maxPlanCharacters) return undefined;
  const { headings, listings } = outline(blocksOf(plan));
  const topDepth = Math.min(...headings.map(({ depth }) => depth));
  if (headings.length > 0)
    return unfinished(headings.filter(({ depth }) => depth === topDepth).map(({ text }) => text));

  const usable = listings.filter(({ isAside, items }) => !isAside && !items.every(({ text }) => isQuestion(text)));
  const boxes = usable.flatMap(({ items }) => checkboxes(items));
  if (boxes.length > 0)
    return unfinished(boxes.filter(({ checked, text }) => !checked && !isQuestion(text)).map(ownText));

  const numbered = usable.filter(({ isOrdered }) => isOrdered);
  const labelled = numbered.filter(({ label }) => namesSteps.test(label));
  const [list, ...others] = labelled.length > 0 ? labelled : numbered.filter(({ label }) => label === "");
  return list && others.length === 0 && (labelled.length > 0 || numbered.length === 1)
    ? unfinished(list.items.map(ownText))
    : undefined;
}

/** What a step is known by from one version of the plan to the next: its words, without its number. */
export function stepIdentity(step: string): string {
  return (
    step
      .replace(stepHeading, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim() || step
  );
}

/** Only blocks are lexed: inline markup is not needed, and is the slow part. */
function blocksOf(markdown: string): Token[] {
  const blocks = new Lexer().blockTokens(markdown.replace(/\r\n?/g, "\n"), []).filter(({ type }) => type !== "space");
  const [only] = blocks;
  const isWrapped = blocks.length === 1 && only?.type === "code" && /^(markdown|md)$/i.test(only.lang ?? "");
  return isWrapped ? new Lexer().blockTokens(only.text, []) : blocks;
}

function outline(blocks: readonly Token[]): { headings: Tokens.Heading[]; listings: Listing[] } {
  const headings: Tokens.Heading[] = [];
  const listings: Listing[] = [];
  let sections: Tokens.Heading[] = [];
  let leadIn = "";
  for (const block of blocks as Tokens.Generic[]) {
    const isAside = (): boolean =>
      [...sections.map(({ text }) => text), leadIn].some(
        (text) => notSteps.test(text) && !/\b(?:steps|tasks)\b/i.test(text),
      ) || isQuestion(leadIn);
    if (block.type === "heading") {
      const heading = block as Tokens.Heading;
      [sections, leadIn] = [sections.filter(({ depth }) => depth < heading.depth), ""];
      if (stepHeading.test(heading.text)) {
        if (!isAside()) headings.push(heading);
      } else if (heading.depth > 1 || block !== blocks.find(({ type }) => type === "heading")) sections.push(heading);
    } else if (block.type === "list") {
      const { items, ordered } = block as Tokens.List;
      listings.push({
        items,
        isOrdered: ordered,
        isAside: isAside(),
        label: `${sections.at(-1)?.text ?? ""} ${leadIn}`.trim(),
      });
      leadIn = "";
    } else if (block.type === "paragraph") {
      const lastSentence =
        block.text
          .slice(-200)
          .split(/[.\n]\s*(?=\S)/)
          .at(-1) ?? "";
      leadIn = /[:?：？]\**$|^\*\*.*\*\*$/.test(lastSentence) ? lastSentence : "";
    }
  }
  return { headings, listings };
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

function unfinished(steps: readonly string[]): string[] {
  const isTicked = (step: string): boolean => ticked.test(step) || ticked.test(step.replace(stepHeading, ""));
  return steps.map((step) => step.replace(/\s+/g, " ").trim()).filter((step) => step !== "" && !isTicked(step));
}
