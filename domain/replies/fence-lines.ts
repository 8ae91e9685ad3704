/** A line that holds a run of three or more backticks or tildes. Offsets count from the start of the reply. */
export interface FenceLine {
  readonly lineStart: number;
  readonly first: Fence;
  /** The same as `first` on a line with one fence. */
  readonly last: Fence;
}

export interface Fence {
  readonly marks: string;
  readonly start: number;
  readonly end: number;
  /** The rest of the line on either side. */
  readonly before: string;
  readonly after: string;
}

export interface Opening {
  readonly marks: string;
  readonly tag: string;
  readonly start: number;
  readonly bodyStart: number;
  readonly isInQuote: boolean;
  /** The body starts like JSON or a list, not like code or prose. */
  readonly holdsData: boolean;
}

export function* fenceLines(reply: string): Generator<FenceLine> {
  const runs = /````*|~~~~*/g;
  let run = runs.exec(reply);
  while (run) {
    const lineStart = reply.lastIndexOf("\n", run.index) + 1;
    const lineBreak = reply.indexOf("\n", run.index);
    const lineEnd = lineBreak < 0 ? reply.length : lineBreak;
    const fenceAt = ({ 0: marks, index: start }: RegExpExecArray): Fence => {
      const end = start + marks.length;
      return { marks, start, end, before: reply.slice(lineStart, start), after: reply.slice(end, lineEnd) };
    };
    const first = fenceAt(run);
    let last = run;
    for (; run && run.index < lineEnd; run = runs.exec(reply)) last = run;
    yield { lineStart, first, last: last.index === first.start ? first : fenceAt(last) };
  }
}

export function startsLine({ before }: Fence): boolean {
  return /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?$/.test(before);
}

/** Whether the fence is of the kind that opened the block, and at least as long. */
export function matches(fence: Fence, opening: Opening): boolean {
  return fence.marks.startsWith(opening.marks);
}

/** Models also glue the closing fence to the last bracket, or to a tag that leaked after it. */
export function endsData({ before, after }: Fence): boolean {
  const data = before.trimEnd();
  const endsLine = /^\s*(?:$|<[/|｜a-z])/.test(after);
  return endsLine ? /[}\]>]/.test(data.slice(-1)) : data.endsWith("]}") && /^ [^"]*$/.test(after);
}

/** Whether the next quote ends a JSON string, which makes the fence part of a code sample in that string. */
export function isInJsonString(reply: string, { end }: Fence): boolean {
  const ahead = reply.slice(end, end + 1000);
  let quote = ahead.indexOf('"');
  while (quote > 0 && ahead[quote - 1] === "\\") quote = ahead.indexOf('"', quote + 1);
  return quote >= 0 && /^"\s*(?:\}\s*[,\]]|,\s*"\w+"\s*:)/.test(ahead.slice(quote, quote + 80));
}

/** The block that this line would open, unless its fences are mentions in prose or inline code. */
export function openingOf(reply: string, line: FenceLine): Opening | undefined {
  const { first, last } = line;
  return openingAtFirst(reply, line) ?? (first === last ? undefined : openingAtFirst(reply, { ...line, first: last }));
}

function openingAtFirst(reply: string, { lineStart, first, last }: FenceLine): Opening | undefined {
  const [info = "", tag = ""] = /^[ \t]*([\w+#.-]*)/.exec(first.after) ?? [];
  const inlineBody = /^[ \t:]*(?:json[ \t]*)?(?=\{\s*(?:$|["'“‘]|\w+:)|\[\s*(?:$|\{))/i.exec(
    first.after.slice(info.length),
  );
  const bodyStart = inlineBody
    ? first.end + info.length + inlineBody[0].length
    : Math.min(first.end + first.after.length + 1, reply.length);
  const holdsData = /^[\s>]*(?:(?:<[^<>]*>\s*)?[{[]|[-*] |\d+[.)] )/.test(reply.slice(bodyStart, bodyStart + 200));
  if (last !== first && !inlineBody && first.marks.startsWith("`")) return undefined;
  const isAtStart = startsLine(first);
  if (!isAtStart) {
    const endsProse = inlineBody
      ? last === first || (endsData(last) && last.after.trim() === "")
      : /^\s*(?:json\s*)?$/.test(first.after.slice(info.length));
    if (!tag || !holdsData || !endsProse || /["'`\\]/.test(first.before.slice(-1))) return undefined;
  }
  return {
    marks: first.marks,
    tag: tag.toLowerCase(),
    start: isAtStart ? lineStart : first.start,
    bodyStart,
    isInQuote: isAtStart && first.before.includes(">"),
    holdsData,
  };
}
