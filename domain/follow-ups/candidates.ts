import * as v from "valibot";
import { endsReply, type FencedBlock, findBlocks, withoutBlock } from "../replies/fenced-block.ts";
import { readItem } from "./consent.ts";

const candidateSchema = v.object({
  text: v.string(),
  /** For the user to decide. A timer never runs it. */
  needsUser: v.boolean(),
});
export type Candidate = v.InferOutput<typeof candidateSchema>;

/** What the last reply offered, and whether it also ended with a question. */
export const lastOfferSchema = v.object({
  candidates: v.array(candidateSchema),
  asksUser: v.boolean(),
  /** Why there is no countdown, if the run itself gave a reason. */
  pause: v.optional(v.string()),
});
export type LastOffer = v.InferOutput<typeof lastOfferSchema>;
export const noOffer: LastOffer = { candidates: [], asksUser: false };

const maxCandidates = 9;
const itemStart = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[ \]\s+)?(.*)$/s;

/** The candidates of a `followups` block that ends the reply, and the reply without it. Any other block stays. */
export function splitFollowUps(reply: string): { readonly prose: string; readonly candidates: Candidate[] } {
  const block = findBlocks(reply).at(-1);
  if (!block || !/^follow-?ups$/.test(block.tag) || !endsReply(reply, block) || isQuoted(reply, block)) {
    return { prose: reply, candidates: [] };
  }
  const candidates = itemsOf(block.body)
    .map(readItem)
    .filter(({ text }) => text !== "" && !/^\(?(?:none|nothing|n\/a)\)?\.?$/i.test(text))
    .slice(0, maxCandidates);
  const isReadable = candidates.length > 0 || /^(?:none|nothing|na)?$/i.test(block.body.replace(/[^\p{L}\p{N}]/gu, ""));
  return { prose: isReadable ? withoutBlock(reply, block) : reply, candidates };
}

/** In a block quote, or indented as Markdown quotes code. */
function isQuoted(reply: string, { start, bodyStart }: FencedBlock): boolean {
  return /^(?: {0,3}(?:[-*+] )?>| {4}| {0,3}\t)/.test(reply.slice(reply.lastIndexOf("\n", start) + 1, bodyStart));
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
