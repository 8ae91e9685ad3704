import { matchAt } from "../text/match-at.ts";
import type { Language } from "./languages.ts";
import { bracketEnds, indentEnds, type Source } from "./source.ts";

export interface Block {
  readonly kind: "test" | "group" | "function";
  readonly name: string;
  /** Annotations included. */
  readonly start: number;
  /** Where the name or title ends. */
  readonly bodyStart: number;
  readonly end: number;
}

type Span = Pick<Block, "start" | "end">;
type Ends = ReadonlyMap<number, number>;

const maxSignature = 1000;

/** The declarations of a file, in the order in which they start. */
export function blocksOf(source: Source, language: Language): Block[] {
  const { bare } = source;
  const brackets = bracketEnds(bare);
  const indents = language.blocks === "indent" ? indentEnds(bare) : undefined;
  const blocks: Block[] = [];
  let annotations: Span | undefined;
  for (const match of bare.matchAll(language.declaration)) {
    if (annotations && match.index < annotations.end) continue;
    const after = match.index + match[0].length;
    const start = headerStart(bare, match.index, annotations);
    if (match.groups?.annotation) {
      annotations = { start, end: brackets.get(after) ?? after };
      continue;
    }
    annotations = undefined;
    const titleAt = language.blocks === "call" ? lastCall(bare, after, brackets) : after;
    const end = indents ? indents.get(match.index) : bracketedEnd(bare, titleAt, brackets, language);
    if (end === undefined) continue;
    const { name, bodyStart } = nameOf(source, match, titleAt);
    blocks.push({ kind: kindOf(match, bare.slice(start, after + 2), language), name, start, bodyStart, end });
  }
  return blocks;
}

function headerStart(bare: string, at: number, annotations: Span | undefined): number {
  if (annotations && !/[;{}=]/.test(bare.slice(annotations.end, at))) return annotations.start;
  return at - (/(?:(?:public|private|static|abstract) )+$/.exec(bare.slice(Math.max(0, at - 24), at))?.[0].length ?? 0);
}

function kindOf({ groups }: RegExpMatchArray, header: string, { testFunction }: Language): Block["kind"] {
  if (groups?.group) return "group";
  return groups?.test || testFunction?.test(header) ? "test" : "function";
}

/** In `test.each(rows)("title", ...)` the title is in the second call. */
function lastCall(bare: string, at: number, brackets: Ends): number {
  const next = brackets.get(at) ?? at + (matchAt(/"_*"/y, bare, at)?.[0].length ?? 0);
  return bare[next] === "(" ? next : at;
}

function bracketedEnd(bare: string, from: number, brackets: Ends, { blocks }: Language): number | undefined {
  if (blocks === "call") return brackets.get(from);
  let at = from;
  for (let step = 0; step < maxSignature && at < bare.length && bare[at] !== ";"; step++) {
    if (bare[at] === "{") return brackets.get(at);
    at = brackets.get(at) ?? at + 1;
  }
  return undefined;
}

function nameOf({ code, bare }: Source, match: RegExpMatchArray, at: number): { name: string; bodyStart: number } {
  const title = matchAt(/[(\s]{0,40}("_*")/dy, bare, at)?.indices?.[1];
  if (title) return { name: code.slice(title[0] + 1, title[1] - 1), bodyStart: title[1] };
  const { test, group, function: name } = match.groups ?? {};
  if (!test) return { name: name ?? group ?? "", bodyStart: at };
  const [firstLine = ""] = code.slice(at, at + 80).split("\n");
  return { name: firstLine.trim(), bodyStart: at };
}
