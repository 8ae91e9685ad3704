import {
  endsData,
  type Fence,
  type FenceLine,
  fenceLines,
  isInJsonString,
  matches,
  type Opening,
  openingOf,
  startsLine,
} from "./fence-lines.ts";

/** Offsets into a reply; the end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface FencedBlock extends Span {
  /** The first word of the info string, in lower case. */
  readonly tag: string;
  readonly body: string;
  readonly bodyStart: number;
  readonly isClosed: boolean;
}

interface Extent {
  readonly opening: Opening;
  readonly bodyEnd: number;
  readonly closerEnd?: number;
}

interface OpenBlock {
  readonly opening: Opening;
  /** Blocks that began and ended since this one opened. They are quotations if this one closes. */
  readonly inner: Required<Extent>[];
}

/** The reply's fenced blocks, in order. A block quoted inside another is not one of them. */
export function findBlocks(reply: string): FencedBlock[] {
  const closed: Extent[] = [];
  const open: OpenBlock[] = [];
  for (const line of fenceLines(reply)) {
    const enclosing = open.at(-1)?.opening;
    if (open.length === 1 && enclosing?.holdsData && isInJsonString(reply, line.last)) continue;
    const opening = !enclosing || opensInside(reply, line, enclosing) ? openingOf(reply, line) : undefined;
    if (opening) open.push({ opening, inner: [] });
    const current = open.at(-1)?.opening;
    const closer = current && closerOf(line, current);
    if (current && closer) {
      open.pop();
      (open.at(-1)?.inner ?? closed).push({ opening: current, bodyEnd: closer.start, closerEnd: closer.end });
    }
  }
  return closed.concat(unclosedExtents(open, reply.length)).map((extent) => blockOf(reply, extent));
}

/** The reply without the block. Of the gaps above and below it, the wider one stays. */
export function withoutBlock(reply: string, { start, end }: Span): string {
  const above = reply.slice(0, start);
  const below = reply.slice(end);
  const head = above.trimEnd();
  const gapBelow = below.slice(0, below.length - below.trimStart().length);
  if (gapBelow === below) return head;
  // The indentation of the next line belongs to that line.
  const breaksBelow = gapBelow.slice(0, gapBelow.lastIndexOf("\n") + 1);
  const tail = below.slice(breaksBelow ? breaksBelow.length : gapBelow.length);
  if (!head) return tail;
  const gapAbove = above.slice(head.length);
  return head + (breaksBelow.split("\n").length > gapAbove.split("\n").length ? breaksBelow : gapAbove) + tail;
}

export function endsReply(reply: string, { end }: Pick<Span, "end">): boolean {
  return reply.slice(end).trim() === "";
}

/** A tag tells an opening fence from a closing one, which a model may follow with a sentence. */
function opensInside(reply: string, line: FenceLine, enclosing: Opening): boolean {
  const fence = line.first;
  if (!matches(fence, enclosing) || !startsLine(fence)) return false;
  return /^(?:\w| \w+\s*$)/.test(fence.after) || (/^(?:markdown|md)$/.test(enclosing.tag) && standsOver(reply, line));
}

/**
 * A bare fence with a gap or a colon above it and text right below belongs to that text, as a closing one does not.
 * If the next fence is set apart in the same way, it opens a block, and so this one has closed its own.
 */
function standsOver(reply: string, { first }: FenceLine): boolean {
  const isSetApart = (at: number): boolean => /[\n:][ \t\r*]*\n[ \t]*$/.test(reply.slice(Math.max(0, at - 40), at));
  const hasTextBelow = /^[ \t\r]*\n[ \t]*(?!```|~~~)\S/.test(reply.slice(first.end, first.end + 80));
  if (!hasTextBelow || !isSetApart(first.start)) return false;
  const next = reply.indexOf(first.marks, first.end);
  return next >= 0 && !isSetApart(next);
}

function closerOf({ first, last }: FenceLine, block: Opening): Fence | undefined {
  const closes = (fence: Fence): boolean => fence.start >= block.bodyStart && matches(fence, block);
  if (closes(first) && (block.isInQuote ? /^[\s>]*$/ : /^\s*$/).test(first.before)) return first;
  return closes(last) && block.holdsData && endsData(last) ? last : undefined;
}

/** Decides where each block that never closed ends, and so whether what follows it is quoted. */
function unclosedExtents(open: readonly OpenBlock[], replyEnd: number): Extent[] {
  const extents: Extent[][] = [];
  for (const [index, { opening, inner }] of open.entries()) {
    const [firstInner, ...laterInner] = inner;
    const following = open[index + 1]?.opening;
    const next = firstInner?.opening ?? following;
    if (following?.tag === "") {
      // The bare fence that seemed to open a quotation was this block's end.
      extents.push([{ opening, bodyEnd: following.start, closerEnd: following.bodyStart - 1 }]);
    } else if (index > 0 && opening.tag === "") {
      extents.push(inner);
    } else if (next && (opening.holdsData || next.tag === opening.tag)) {
      // Data quotes no fences, so the model forgot to close it and went on.
      extents.push([{ opening, bodyEnd: next.start }], inner);
    } else if (firstInner) {
      // The fence that seemed to close a quotation was this block's own.
      extents.push([{ ...firstInner, opening }], laterInner);
    } else {
      extents.push([{ opening, bodyEnd: replyEnd }]);
      break;
    }
  }
  return extents.flat();
}

function blockOf(reply: string, { opening, bodyEnd, closerEnd }: Extent): FencedBlock {
  const { tag, start, bodyStart, isInQuote } = opening;
  const written = reply.slice(bodyStart, bodyEnd);
  // Blanking the quote marks, not cutting them, keeps offsets into the body true.
  const unquoted = isInQuote ? written.replace(/^[ \t>]+/gm, (marks) => " ".repeat(marks.length)) : written;
  const body = unquoted.trimEnd();
  const end = closerEnd ?? (body ? bodyStart + body.length : start + reply.slice(start, bodyStart).trimEnd().length);
  return { tag, body, bodyStart, start, end, isClosed: closerEnd !== undefined };
}
