import { isRefusal } from "../refusal.ts";
import { type FencedBlock, findBlocks, type Span } from "../replies/fenced-block.ts";
import type { Proposal } from "./proposal.ts";
import { type BlockReading, readBlock } from "./reading/read-block.ts";

interface Offer {
  readonly proposal: Proposal;
  /** A sentence for the user, present only when part of the plan was lost. */
  readonly lost?: string;
}

export type ParsedProposal = Offer | { readonly problem: string };

export type ProposalReading =
  (Offer & { readonly block: Span & { readonly tag: string } }) | { readonly problem: string };

export const noPlanBlock = "The reply has no plan block.";

// With the limit on a block's size, this caps the time spent on repairs.
const mostBlocks = 10;

/** The proposal in a model's reply, or the reason why there is none. Never throws. */
export function parseProposal(reply: string): ParsedProposal {
  const reading = readProposal(reply);
  if ("problem" in reading) return reading;
  const { block: _, ...offer } = reading;
  return offer;
}

/** Like parseProposal, and also says which text to hide. */
export function readProposal(reply: string): ProposalReading {
  const candidates = findBlocks(reply).filter(mayHoldPlan);
  let problem: string | undefined;
  let passedOverPlan = false;
  for (const block of candidates.slice(-mostBlocks).reverse()) {
    const reading = readBlock(block.body);
    // An earlier block is no stand-in for one that was never read.
    if (isRefusal(reading)) return { problem: reading.reason };
    const { proposal, losses, likeness, end } = reading;
    if (block.tag !== "plan" && likeness !== "certain") continue;
    if (proposal) {
      const span = { start: block.start, end: endOf(reply, block, end), tag: block.tag };
      return { proposal, ...lostOf(losses, passedOverPlan), block: span };
    }
    passedOverPlan ||= likeness !== "none" || /^\s*\{\s*["'“]summary/.test(block.body);
    problem ??= problemOf(reading);
  }
  if (candidates.length > mostBlocks) {
    return { problem: `No plan could be read in the last ${mostBlocks} blocks, and no more are tried.` };
  }
  return { problem: problem ?? noPlanBlock };
}

function lostOf(losses: readonly string[], passedOverPlan: boolean): Pick<Offer, "lost"> {
  const all = passedOverPlan ? [...losses, "a later plan block could not be read"] : losses;
  return all.length > 0 ? { lost: `Part of the plan may be missing: ${all.join("; ")}.` } : {};
}

function problemOf({ likeness, losses }: BlockReading): string {
  if (likeness === "none") return 'The plan block is not a JSON object with a list of "tiers".';
  return `The plan block has no item that can be offered: ${losses.join("; ")}.`;
}

function mayHoldPlan({ tag, body }: FencedBlock): boolean {
  return tag === "plan" || (/^(?:json[c5]?|plan[.-]json|json-plan|)$/.test(tag) && /\btiers?\b/i.test(body));
}

/** Without a closing fence, a block ends with its data and any botched fence, so that hiding it spares the prose. */
function endOf(reply: string, { body, bodyStart, end, isClosed }: FencedBlock, dataEnd: number): number {
  const rest = body.slice(dataEnd);
  // After a paragraph, and with text right below it, the fence opens some other block.
  const borrowsCloser = /^[ \t\r]*\n\s*\p{L}/u.test(rest) && /^\r?\n[^\r\n]/.test(reply.slice(end, end + 3));
  if (isClosed && !borrowsCloser) return end;
  const botchedFence = /^\s*[`~']+(?=[ \t\r]*(?:\n|$))/.exec(rest)?.[0] ?? "";
  return bodyStart + dataEnd + botchedFence.length;
}
