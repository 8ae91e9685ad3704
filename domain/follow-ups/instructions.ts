import type { FollowUpSettings } from "./settings.ts";

const scopes = {
  normal: "practical next steps toward the user's current goal",
  conservative: "only steps still required to finish what the user explicitly asked for",
};

export function followUpInstructions(mode: FollowUpSettings["mode"]): string {
  return `If work remains that you can do next, end your final reply with a fenced block tagged followups: a Markdown list of ${scopes[mode]}, at most 3, best first, each a self-contained instruction. The first may be sent back to you unattended, so start an item with [ask] if the user must decide on it, as for a push, a deletion or a deployment. If nothing is left, or you are asking a question, write no block. The block is hidden from the history: keep writing it.`;
}

export const followUpsEnded = "Follow-ups are off. Write no followups block.";
