import { isRefusal } from "../refusal.ts";
import { type FencedBlock, findBlocks, type Span } from "../replies/fenced-block.ts";
import type { Proposal } from "./proposal.ts";
import { readBlock } from "./reading/read-block.ts";

interface Offer {
  readonly proposal: Proposal;
  /** A sentence for the user, present only when part of the plan was lost. */
  readonly lost?: string;
}

export type ParsedProposal = Offer | { readonly problem: string };

export type ProposalReading =
  (Offer & { readonly block: Span & { readonly tag: string } }) | { readonly problem: string; readonly found: boolean };

// With the limit on a block's size, this caps the time spent on repairs.
const mostBlocks = 10;

/** The proposal in a model's reply, or the reason why there is none. Never throws. */
export function parseProposal(reply: string): ParsedProposal {
  const reading = readProposal(reply);
  if ("problem" in reading) return { problem: reading.problem };
  const { block: _, ...offer } = reading;
  return offer;
}

/** Like parseProposal, and also says which text to hide, or whether the reply had a plan block at all. */
export function readProposal(reply: string): ProposalReading {
  const candidates = findBlocks(reply).filter(mayHoldPlan);
  let problem: string | undefined;
  let passedOverPlan = false;
  for (const block of candidates.slice(-mostBlocks).reverse()) {
    const reading = readBlock(block.body);
    // An earlier block is no stand-in for one that was never read.
    if (isRefusal(reading)) return { problem: reading.reason, found: true };
    const { proposal, losses, likeness, end } = reading;
    if (block.tag !== "plan" && likeness !== "certain") continue;
    if (proposal) {
      const all = passedOverPlan ? [...losses, "a later plan block could not be read"] : losses;
      const lost = all.length > 0 ? { lost: `Part of the plan may be missing: ${all.join("; ")}.` } : {};
      return { proposal, ...lost, block: { start: block.start, end: endOf(reply, block, end), tag: block.tag } };
    }
    passedOverPlan ||= likeness !== "none" || /^\s*\{\s*["'“]summary/.test(block.body);
    problem ??=
      likeness === "none"
        ? 'The plan block is not a JSON object with a list of "tiers".'
        : `The plan block has no item that can be offered: ${losses.join("; ")}.`;
  }
  if (candidates.length > mostBlocks) {
    return { problem: `No plan could be read in the last ${mostBlocks} blocks, and no more are tried.`, found: true };
  }
  return { problem: problem ?? "The reply has no plan block.", found: problem !== undefined };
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
