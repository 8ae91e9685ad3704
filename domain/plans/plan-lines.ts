import { findBlocks, type Span } from "../replies/fenced-block.ts";

export interface PlanLine {
  /** Without its line ending. */
  readonly text: string;
  /** Code, a comment or front matter: nothing in it is a heading, an item or a check. */
  readonly isLiteral: boolean;
}

export interface PlanLines {
  readonly lines: readonly PlanLine[];
  /** The first line after the front matter and a fence around the whole plan. */
  readonly bodyStart: number;
  /** The lines of the front matter, with its first rule, so that they keep their numbers. */
  readonly frontMatter: readonly string[];
  /** A fence that never closes, or a terminal's colour code, hides headings that may be steps. */
  readonly hidesHeadings: boolean;
}

/** The lines with their endings, so that joining them gives the text back. */
export function splitLines(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

export function withoutEnding(line: string): string {
  return line.replace(/\r?\n$|\r$/, "");
}

export function planLines(plan: string): PlanLines {
  const texts = splitLines(plan).map(withoutEnding);
  const frontMatter = frontMatterOf(texts);
  const [bodyStart, bodyEnd] = unwrapped(texts, frontMatter.length && frontMatter.length + 1);
  const body = texts.slice(bodyStart, bodyEnd);
  const blocks = findBlocks(body.join("\n"));
  const isLiteral = withComments(body, linesWithin(body, blocks));
  return {
    lines: texts.map((text, at) => ({ text, isLiteral: isLiteral[at - bodyStart] ?? true })),
    bodyStart,
    frontMatter,
    hidesHeadings:
      body.some((text, at) => !isLiteral[at] && text.includes("\x1B[")) ||
      blocks.some((block) => !block.isClosed && /^##+ /m.test(block.body)),
  };
}

/** For each line, whether it starts inside one of the spans, which are offsets into the lines joined by "\n". */
export function linesWithin(texts: readonly string[], spans: readonly Span[]): boolean[] {
  let offset = 0;
  let next = 0;
  return texts.map((text) => {
    const start = offset + text.length - text.trimStart().length;
    offset += text.length + 1;
    while ((spans[next]?.end ?? Infinity) <= start) next++;
    return start >= (spans[next]?.start ?? Infinity);
  });
}

function frontMatterOf(texts: readonly string[]): string[] {
  if (texts[0]?.trim() !== "---" || !/^[\w-]+:/.test(texts[1] ?? "")) return [];
  const end = texts.findIndex((text, at) => at > 0 && text.trimEnd() === "---");
  return texts.slice(0, Math.max(end, 0));
}

/** The lines inside a Markdown fence around the whole plan, or else all of them. */
export function unwrapped(texts: readonly string[], start: number): [start: number, end: number] {
  const first = texts.findIndex((text, at) => at >= start && text.trim() !== "");
  const last = texts.findLastIndex((text) => text.trim() !== "");
  const [, fence] = /^(`{3,}|~{3,}) ?(?:markdown|md)$/i.exec(texts[first]?.trim() ?? "") ?? [];
  return fence && texts[last]?.trim() === fence ? [first + 1, last] : [start, texts.length];
}

function withComments(texts: readonly string[], isCode: readonly boolean[]): boolean[] {
  const lastClose = texts.findLastIndex((text) => text.includes("-->"));
  let isOpen = false;
  return texts.map((text, at) => {
    const isComment = isOpen || (!isCode[at] && at <= lastClose && text.trimStart().startsWith("<!--"));
    isOpen = isComment && !text.includes("-->");
    return isComment || isCode[at] === true;
  });
}
