import { findBlocks } from "../replies/fenced-block.ts";
import { paragraphs } from "../text/joined.ts";
import { linesWithin, splitLines, unwrapped, withoutEnding } from "./plan-lines.ts";

export interface PresentedPlan {
  readonly plan: string;
  /** The rest of the reply. */
  readonly prose: string;
}

/** The last plan that the reply holds between `<plan>` and `</plan>`. None if that one is cut off or empty. */
export function presentedPlan(reply: string): PresentedPlan | undefined {
  const lines = splitLines(reply);
  const { opens, closes } = tagLines(lines);
  if (opens === undefined || closes === undefined) return undefined;
  const text = (from: number, to?: number): string => withoutBlankEnds(lines.slice(from, to));
  const inside = lines.slice(opens + 1, closes);
  const plan = withoutBlankEnds(inside.slice(...unwrapped(inside, 0)));
  return plan === "" ? undefined : { plan, prose: paragraphs(text(0, opens), text(closes + 1)) };
}

/** Whether the reply opens a plan that it never closes. */
export function isPlanCutOff(reply: string): boolean {
  const { opens, closes } = tagLines(splitLines(reply));
  return opens !== undefined && closes === undefined;
}

/** The lines as a text, in which the first one keeps its indentation. */
export function withoutBlankEnds(lines: readonly string[]): string {
  const first = lines.findIndex((line) => line.trim() !== "");
  return lines.slice(Math.max(first, 0)).join("").trimEnd();
}

/** The tags of the last plan. A pair inside a plan is part of its text. */
function tagLines(lines: readonly string[]): { opens?: number; closes?: number } {
  if (!lines.some((line) => /<plan>/i.test(line))) return {};
  const texts = lines.map(withoutEnding);
  const isCode = linesWithin(texts, findBlocks(texts.join("\n")));
  let found: { opens?: number; closes?: number } = {};
  let depth = 0;
  for (const [at, text] of texts.entries()) {
    const [tag, slash] = /^\uFEFF? {0,3}<(\/?)plan>\s*$/i.exec(text) ?? [];
    if (!tag || isCode[at]) continue;
    if (!slash && depth === 0) found = { opens: at };
    depth = slash ? Math.max(depth - 1, 0) : depth + 1;
    if (slash && depth === 0) found.closes = at;
  }
  return found;
}
