import { checkAt } from "./check-lines.ts";
import { doneMark, withoutLeadingMark, withoutTrailingMark } from "./done-marks.ts";
import { type LineShape, shapeOf } from "./line-shapes.ts";
import type { PlanLine } from "./plan-lines.ts";
import { type Ordinal, ordinalOf } from "./step-titles.ts";
import { tableRows } from "./table-rows.ts";
import { isMention, stepWord } from "./title-words.ts";
import { type Topic, topicOf } from "./topics.ts";

/** A stretch of one line. */
export interface Place {
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

/** A section, an item or a row of a table, with all that stands under it. */
export interface Part {
  readonly kind: LineShape["kind"];
  /** A part ends at the next one of the same or a lower rank. */
  readonly rank: number;
  readonly line: number;
  /** The line after its last. */
  end: number;
  /** In characters, with all that stands under it. */
  size: number;
  /** Whether a file's name stands anywhere in it. */
  namesFile: boolean;
  /** Its first line, without marks that say it is done. */
  readonly title: string;
  /** Where its title stands, line by line. */
  readonly titlePlaces: Place[];
  /** The character in its box, or the cell with its status. */
  readonly box?: Place;
  readonly listNumber?: number;
  readonly ordinal?: Ordinal;
  readonly topic?: Topic;
  readonly parent?: Part;
  readonly children: Part[];
}

/** "src/cart.ts" and "`cart.ts`", but not "e.g." or "cart.total()". */
export const fileName = /\/[\w.-]{1,60}\.[a-z]{1,6}\b|`[\w.-]{1,60}\.[a-z]{1,6}`/;
const itemRank = 100;
const startsDetail = /^\s*(?:[|><]|[-*_=]{3}|\*\*[^*]{1,40}(?::\*\*|\*\*:)|[a-z][.)] |[-*+]\s*$)|```|~~~/;
/** Deeper items are text of the one above, which bounds every walk up or down the outline. */
const maxDepth = 24;

/** The plan as a tree. Read line by line, since ticks need exact places and pasted text is not always Markdown. */
export function outlineOf(lines: readonly PlanLine[]): Part {
  const root: Part = {
    kind: "heading",
    rank: 0,
    line: -1,
    end: lines.length,
    size: 0,
    namesFile: false,
    title: "",
    titlePlaces: [],
    children: [],
  };
  const open = [root];
  const rows = tableRows(lines);
  for (const [line, { text, isLiteral }] of lines.entries()) {
    // Kiro leaves stray dashes between a task and its sub-tasks.
    if (!isLiteral && !/^\s*-?\s*$/.test(text)) {
      const indent = indentOf(text);
      const shape = rankedShape(rows.get(line) ?? shapeOf(lines, line), indent, open);
      const above = lines[line - 1];
      if (shape) begin(shape, open, lines);
      else if (above?.isLiteral || above?.text.trim() === "") closeFrom(itemRank + indent, line, open);
      else if (!checkAt(lines, line)) continueTitle(open.at(-1), text, line);
    }
    countIn(open, lines, line);
  }
  return root;
}

/** A line belongs to every open part. Ticks and checks do not count, as writing them must not change the steps. */
function countIn(open: readonly Part[], lines: readonly PlanLine[], line: number): void {
  if (checkAt(lines, line)) return;
  const text = lines[line]?.text ?? "";
  const last = open.at(-1);
  const size = (last?.line === line && last.kind !== "row" ? last.title : text.replace(doneMark, "")).length;
  const namesFile = fileName.test(text);
  for (const part of open) {
    part.size += size;
    part.namesFile ||= namesFile;
  }
}

/** Items rank by their indentation. Inside one, nothing but another item begins a part. */
function rankedShape(shape: LineShape | undefined, indent: number, open: readonly Part[]): LineShape | undefined {
  const rank = itemRank + indent;
  // One space more does not nest an item: that is how " 9." lines up with "10.".
  if (shape?.kind === "item") return { ...shape, rank: open.some((part) => part.rank === rank - 1) ? rank - 1 : rank };
  if (open.some((part) => part.kind === "item" && part.rank < rank)) return undefined;
  return shape?.kind === "row" ? { ...shape, rank: itemRank } : shape;
}

function begin(shape: LineShape, open: Part[], lines: readonly PlanLine[]): void {
  const { kind, box, listNumber, title: place } = shape;
  const title = withoutLeadingMark(withoutTrailingMark(textAt(lines, place)));
  const ordinal = innerOrdinalOf(title);
  const rank = rankByNumber(shape, ordinal, open) ?? shape.rank;
  closeFrom(rank, place.line, open);
  if (open.length > maxDepth) return;
  const part: Part = {
    kind,
    rank,
    box,
    listNumber,
    line: place.line,
    end: lines.length,
    size: 0,
    namesFile: false,
    title,
    titlePlaces: [place],
    ordinal,
    topic: rank < itemRank ? topicOf(title) : undefined,
    parent: open.at(-1),
    children: [],
  };
  part.parent?.children.push(part);
  open.push(part);
}

/** Item "2.1" belongs to item "2" even if it is not indented, as Kiro writes it. Its own details still rank below it. */
function rankByNumber({ kind, rank }: LineShape, own: Ordinal | undefined, open: readonly Part[]): number | undefined {
  const isAbove = (part: Part): boolean =>
    Math.floor(part.rank) === rank && own?.number.startsWith(`${ordinalOf(part.title)?.number}.`) === true;
  const above = kind === "item" ? open.findLast(isAbove) : undefined;
  // A "1.5" with no "1.1" before it is a step that was put in between.
  const isSubtask = /\.[01]$/.test(own?.number ?? "") || above?.children.some(({ ordinal }) => ordinal?.word === "");
  return above && isSubtask ? above.rank + 1 / (maxDepth + 1) : undefined;
}

/** In "4. Phase 1: Load" the first number only counts the chapters, and "Phase 1 checklist" only mentions one. */
function innerOrdinalOf(title: string): Ordinal | undefined {
  const outer = ordinalOf(title);
  if (outer && isMention(outer)) return undefined;
  const inner = outer?.word === "" ? ordinalOf(outer.rest) : undefined;
  return inner && inner.word.length > 1 && stepWord.test(inner.word) ? inner : outer;
}

function closeFrom(rank: number, line: number, open: Part[]): void {
  for (let last = open.at(-1); last && last.rank >= rank; last = open.at(-1)) {
    last.end = line;
    open.pop();
  }
}

function continueTitle(part: Part | undefined, text: string, line: number): void {
  if (part?.kind !== "item" || part.titlePlaces.at(-1)?.line !== line - 1) return;
  if (startsDetail.test(text)) return;
  part.titlePlaces.push({ line, from: text.length - text.trimStart().length, to: text.trimEnd().length });
}

export function textAt(lines: readonly PlanLine[], { line, from, to }: Place): string {
  return lines[line]?.text.slice(from, to) ?? "";
}

export function isSection({ kind }: Part): boolean {
  return kind === "heading" || kind === "label";
}

export function isListed({ kind }: Part): boolean {
  return kind === "item" || kind === "row";
}

export function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((sum, { size }) => sum + size, 0);
}

/** All parts below this one, in the order of the text. */
export function partsUnder(part: Part): Part[] {
  const parts: Part[] = [];
  const collect = (child: Part): void => {
    parts.push(child);
    child.children.forEach(collect);
  };
  part.children.forEach(collect);
  return parts;
}

/** The part and those above it, innermost first. */
export function pathTo(part: Part | undefined): Part[] {
  const path: Part[] = [];
  for (let above = part; above; above = above.parent) path.push(above);
  return path;
}

export function headingOver(part: Part | undefined): Part | undefined {
  return pathTo(part?.parent).find(({ kind }) => kind === "heading");
}

export function indentOf(text: string): number {
  return (/^[ \t\u00A0]*/.exec(text)?.[0] ?? "").replaceAll("\t", "    ").length;
}
