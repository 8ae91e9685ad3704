import type { AgentEndEvent } from "@mariozechner/pi-coding-agent";
import { paragraphs } from "../../domain/text/joined.ts";
import type { RunOutcome } from "../../domain/turns/run.ts";

export type Message = AgentEndEvent["messages"][number];
export type AssistantMessage = Extract<Message, { role: "assistant" }>;

/** An assistant message as the model wrote it. Pi edits the message itself when a block is hidden. */
export interface Reply extends Pick<AssistantMessage, "stopReason" | "errorMessage"> {
  readonly text: string;
}

export function replyOf({ content, stopReason, errorMessage }: AssistantMessage): Reply {
  const answer = content.filter((part) => part.type === "text" && !isCommentary(part.textSignature));
  return { stopReason, errorMessage, text: textOf(answer.length > 0 ? answer : content) };
}

/** The Responses API sets a model's remarks on its work apart from its answer. Pi keeps that in the text's signature. */
function isCommentary(signature = ""): boolean {
  return /"phase":\s*"commentary"/.test(signature);
}

export function textOf(content: readonly { readonly type: string; readonly text?: string }[]): string {
  return content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join("\n");
}

/** Judges a run by its assistant messages, over all of its attempts. */
export function outcomeOf(replies: readonly Reply[], aborted: boolean): RunOutcome {
  const last = replies.at(-1);
  // A model may present its plan and call a tool in one message.
  const isAnswer = (reply: Reply): boolean =>
    reply.stopReason === "stop" || reply === last || (reply.stopReason === "toolUse" && /^<\/plan>/im.test(reply.text));
  const answers = replies.filter(isAnswer).map(({ text }) => text);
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
