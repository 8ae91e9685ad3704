import type { AgentEndEvent } from "@mariozechner/pi-coding-agent";
import type { RunOutcome } from "../../domain/turns/run.ts";

export type Reply = Extract<AgentEndEvent["messages"][number], { role: "assistant" }>;

/** Judges a run by its assistant messages, over all of its attempts. */
export function outcomeOf(replies: readonly Reply[], aborted: boolean): RunOutcome {
  const last = replies.at(-1);
  const reply = finalText(replies);
  if (aborted || last?.stopReason === "aborted") return { kind: "aborted", reply };
  if (!last) return { kind: "failed", reply, reason: "the run ended without a reply" };
  if (last.stopReason === "error") return { kind: "failed", reply, reason: last.errorMessage ?? "the request failed" };
  if (last.stopReason === "length")
    return { kind: "failed", reply, reason: "the reply was cut off at the output limit" };
  return { kind: "completed", reply };
}

/** A message that the user queues joins the run and gets an answer of its own, so a run can have several. */
function finalText(replies: readonly Reply[]): string {
  const answers = replies.filter((reply) => reply.stopReason === "stop" || reply === replies.at(-1));
  return answers.map(textOf).filter(Boolean).join("\n\n") || (replies.map(textOf).findLast(Boolean) ?? "");
}

function textOf({ content }: Reply): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}
