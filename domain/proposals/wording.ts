import { lines, paragraphs } from "../text/joined.ts";
import type { Markers } from "../text/markers.ts";
import { oneLine } from "../text/plain-text.ts";
import type { Item, Proposal, Tier } from "./proposal.ts";
import type { Offered } from "./state.ts";

export interface ChosenItem {
  readonly tier: Tier;
  readonly item: Item;
  readonly note?: string;
}

const blockFormat = `\`\`\`plan
{"summary":"one line","tiers":[{"id":"P0","label":"Critical","items":[{"title":"an action","detail":"where and how"}]}]}
\`\`\`
It must be valid JSON. The tiers are P0 (critical), P1 (important) and P2 (minor), in that order and without empty ones. Make each item one change that can be done on its own. If there is nothing to do, use "tiers":[].`;

const planBlockRequest = `After your findings, end your reply with the proposed actions in a block of this form, for the user to choose from later, and with no followups block:\n${blockFormat}`;

export function askingForBlock(prompt: string | undefined): string {
  return paragraphs(planBlockRequest, prompt);
}

export const planBlockNote = "(Sent after an instruction to end the reply with a plan block.)";

export function nudgePrompt(problem: string): string {
  return `${problem} Reply now with only the block, for the findings that you have just given:\n${blockFormat}`;
}

export function proposalTitle({ task }: Offered, { dash }: Markers): string {
  return task ? `Plan proposal ${dash} ${task}` : "Plan proposal";
}

export function tierName({ id, label }: Tier, { dash }: Markers): string {
  return id === label ? id : `${id} ${dash} ${label}`;
}

export function itemCount({ tiers }: Proposal): number {
  return tiers.reduce((count, { items }) => count + items.length, 0);
}

export function listProposal(offered: Offered, markers: Markers): string {
  let number = 0;
  const tiers = offered.proposal.tiers.flatMap((tier) => [
    tierName(tier, markers),
    ...tier.items.map(({ title }) => `  ${++number}. ${title}`),
  ]);
  const all = [
    proposalTitle(offered, markers),
    offered.proposal.summary,
    ...tiers,
    "Reply with the numbers of the items to carry out.",
  ];
  return all.filter(Boolean).map(oneLine).join("\n");
}

export function itemText({ item: { title, detail }, note }: ChosenItem): string {
  return lines(title, detail, note && `Note from the user: ${note}`);
}

export function executionPrompt(chosen: readonly (ChosenItem & { readonly id: string })[]): string {
  const items = chosen.map(
    (choice, index) =>
      `${index + 1}. [${choice.tier.id}, todo ${choice.id}] ${itemText(choice).replaceAll("\n", "\n   ")}`,
  );
  return [
    "Carry out exactly these items of your proposal, in this order, and none of the others. You may change files now.",
    items.join("\n"),
    'As you finish each, call todo with action "complete" and its id. End with what you changed and how you checked it.',
  ].join("\n\n");
}
