import type { ToolCall } from "../gate/call.ts";
import { isObject } from "../is-object.ts";
import { excerpt } from "../text/plain-text.ts";
import type { FollowUpSettings } from "./settings.ts";

const scopes = {
  normal: "practical steps toward the goal",
  conservative: "only steps the request requires",
};

/** Every ordinary request carries this, so it is kept short. */
export function followUpInstructions(mode: FollowUpSettings["mode"]): string {
  return `If work remains and you ask nothing, end with a fenced block tagged followups: a list of ${scopes[mode]}, at most 3, best first, each self-contained. The first may run unattended: prefix [ask] if the user must decide (push, delete, deploy). Earlier blocks may be hidden.`;
}

export const followUpsEnded = "Follow-ups are off. Write no followups block.";

export function sentByTimer(item: string): string {
  return `${item}\n\n(Your own follow-up, sent automatically by a timer. The user did not write it. It approves nothing new, and what they said before still holds.)`;
}

export function refusedInTimersTurn({ tool, input }: ToolCall): string {
  const call =
    isObject(input) && typeof input.command === "string" ? input.command : `${tool} ${JSON.stringify(input) ?? ""}`;
  return `a timer cannot approve \`${excerpt(call, 300)}\`, so it was refused. Ask for it yourself if you want it`;
}
