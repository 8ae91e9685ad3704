import type { AgentEndEvent } from "@mariozechner/pi-coding-agent";
import { paragraphs } from "../../domain/text/joined.ts";
import type { RunOutcome } from "../../domain/turns/run.ts";
import type { RequestUsage } from "../../domain/turns/usage.ts";

type Message = AgentEndEvent["messages"][number];
export type AssistantMessage = Extract<Message, { role: "assistant" }>;

/** An assistant message as the model wrote it. Pi edits the message itself when a block is hidden. */
export interface Reply extends Pick<AssistantMessage, "stopReason" | "errorMessage"> {
  readonly text: string;
}

export function replyOf({ content, stopReason, errorMessage }: AssistantMessage): Reply {
  return {
    stopReason,
    errorMessage,
    text: content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
  };
}

/** What a reply used, or on Pi 1 a tool that asks a model itself, as a subagent does. */
export function spendingOf(
  message: Message & { readonly usage?: AssistantMessage["usage"] },
): RequestUsage | undefined {
  if (!message.usage) return undefined;
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cost } = message.usage;
  const model = message.role === "assistant" ? `${message.provider}/${message.model}` : "a tool";
  return { model, usage: { input, output, cacheRead, cacheWrite, cost: cost?.total || 0 } };
}

/** Judges a run by its assistant messages, over all of its attempts. */
export function outcomeOf(replies: readonly Reply[], aborted: boolean): RunOutcome {
  const last = replies.at(-1);
  const answers = replies.filter((reply) => reply.stopReason === "stop" || reply === last).map(({ text }) => text);
  // A run that broke off may have its only words before a tool call.
  const reply = paragraphs(...answers) || (replies.findLast(({ text }) => text)?.text ?? "");
  if (aborted || last?.stopReason === "aborted") return { kind: "aborted", reply };
  if (!last) return { kind: "failed", reply, reason: "the run ended without a reply" };
  if (last.stopReason === "error") return { kind: "failed", reply, reason: last.errorMessage ?? "the request failed" };
  if (last.stopReason === "length") {
    return { kind: "failed", reply, reason: "the reply was cut off at the output limit" };
  }
  return { kind: "completed", reply, answers };
}
