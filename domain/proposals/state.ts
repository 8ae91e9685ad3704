import * as v from "valibot";
import type { Proposal } from "./proposal.ts";

export const proposalSchema: v.GenericSchema<unknown, Proposal> = v.object({
  summary: v.string(),
  tiers: v.array(
    v.object({
      id: v.string(),
      label: v.string(),
      items: v.array(v.object({ title: v.string(), detail: v.optional(v.string()) })),
    }),
  ),
});

export const proposalEventSchema = v.variant("kind", [
  v.object({ kind: v.literal("asked"), task: v.string(), hidesBlock: v.boolean() }),
  v.object({
    kind: v.literal("offered"),
    task: v.optional(v.string()),
    proposal: proposalSchema,
    lost: v.optional(v.string()),
  }),
  v.object({ kind: v.literal("unanswered") }),
]);
export type ProposalEvent = v.InferOutput<typeof proposalEventSchema>;

export interface Offered {
  readonly task?: string;
  readonly proposal: Proposal;
  /** A sentence on what could not be read. */
  readonly lost?: string;
}

export interface ProposalState {
  /** A Plan task that has not completed. A later run, such as "continue", may still answer it. */
  readonly asked?: { readonly task: string; readonly hidesBlock: boolean };
  /** The latest proposal with something to do. */
  readonly last?: Offered;
}

export function evolveProposals(state: ProposalState, event: ProposalEvent): ProposalState {
  if (event.kind === "asked") return { ...state, asked: event };
  // The rest of a block that was cut off may still come.
  const asked = event.kind === "offered" && event.lost ? state.asked : undefined;
  return { asked, last: event.kind === "offered" && event.proposal.tiers.length > 0 ? event : state.last };
}

export function asksToContinue(prompt = ""): boolean {
  return (
    prompt.length < 60 &&
    /\b(?:continue|go on|go ahead|carry on|keep going|proceed|resume|retry|try again|finish)\b/i.test(prompt)
  );
}
