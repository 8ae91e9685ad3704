import * as v from "valibot";
import { findBlocks, withoutBlock } from "../replies/fenced-block.ts";

const candidateSchema = v.object({
  text: v.string(),
  /** For the user to decide. A timer never runs it. */
  needsUser: v.boolean(),
});
export type Candidate = v.InferOutput<typeof candidateSchema>;

/** What the last reply offered, and whether it also ended with a question. */
export const lastOfferSchema = v.object({ candidates: v.array(candidateSchema), asksUser: v.boolean() });
export type LastOffer = v.InferOutput<typeof lastOfferSchema>;
export const noOffer: LastOffer = { candidates: [], asksUser: false };

const maxCandidates = 9;
const itemStart = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[ \]\s+)?(.*)$/;
// Anywhere in the item, and however it is dressed: running an item that was meant for the user is the worse mistake.
const askMark = /[*_`]*\\?\[\s*ask\s*\\?\][*_`]*:?/i;

/** The candidates of the reply's last `followups` block, and the reply without it. An unreadable block stays. */
export function splitFollowUps(reply: string): { readonly prose: string; readonly candidates: Candidate[] } {
  const block = findBlocks(reply).findLast(({ tag }) => /^follow-?ups$/.test(tag));
  if (!block) return { prose: reply, candidates: [] };
  const candidates = itemsOf(block.body)
    .map((item) => ({ text: item.replace(askMark, "").trim(), needsUser: askMark.test(item) }))
    .filter(({ text }) => text !== "" && !/^\(?(?:none|nothing|n\/a)\)?\.?$/i.test(text))
    .slice(0, maxCandidates);
  const isReadable = candidates.length > 0 || /^\W*(?:none|nothing|n\/a)?\W*$/i.test(block.body);
  return { prose: isReadable ? withoutBlock(reply, block) : reply, candidates };
}

/** Lines that are indented further belong to the item above. */
function itemsOf(list: string): string[] {
  const items: string[][] = [];
  let itemIndent: number | undefined;
  for (const line of list.split(/\r?\n/)) {
    const [, indent, text] = itemStart.exec(line) ?? [];
    itemIndent ??= indent?.length;
    if (text !== undefined && (indent?.length ?? 0) <= (itemIndent ?? 0) + 1) items.push([text]);
    else if (/^\s+\S/.test(line)) items.at(-1)?.push(line.trim());
  }
  return items.map((lines) => lines.join("\n"));
}
