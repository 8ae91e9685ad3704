import type { ToolCallEvent, ToolCallEventResult } from "@mariozechner/pi-coding-agent";
import { isRefusal, refuse } from "../../domain/refusal.ts";
import { hookBriefings } from "./briefing-hooks.ts";
import type { PiSession } from "./pi-session.ts";
import type { AssistantMessage } from "./run-outcome.ts";

/** Makes the calls into `Conversation` that a host owes, the gate aside. */
export function hookConversation(session: PiSession): void {
  const { host, agent, ui } = session;
  const { pi } = host;

  pi.on("input", async (input) => {
    const refusal = await agent.onInput(input, async () => session.features.conversation.beforeRun());
    if (!refusal) return { action: "continue" };
    if (refusal === "diverted") return { action: "handled" };
    ui.notify(`Nothing was sent. ${refusal.reason}`, "warning");
    if (input.source !== "extension") ui.terminal?.fillEditor(input.text);
    host.exitWithFailure();
    return { action: "handled" };
  });

  hookBriefings(session);

  pi.on("message_end", ({ message }) => {
    const isFinal = message.role === "assistant" && ["stop", "length"].includes(message.stopReason);
    return isFinal ? afterReply(session, message) : undefined;
  });
}

export async function gateCall(session: PiSession, call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
  if (session.runner.isCheck(call)) return undefined;
  const { host, agent, features } = session;
  const { toolName: tool, input } = call;
  const activeTools = host.pi.getActiveTools();
  // Pi 0.73 would run the calls of an aborted reply.
  const admission = agent.isStopped
    ? refuse("The run was stopped before this call.")
    : await features.conversation.admitToolCall({ tool, input, activeTools, traits: host.traitsOf(tool) });
  agent.calls.gated(call, isRefusal(admission));
  if (isRefusal(admission)) return { block: true, reason: admission.reason };
  if (admission) session.sandbox.apply(call, admission);
  return undefined;
}

/** A replacement is synchronous, or Pi 0.73 passes the original on before it arrives. */
function afterReply(
  { features, display }: PiSession,
  message: AssistantMessage,
): { message: AssistantMessage } | undefined {
  const part = message.content.findLast((candidate) => candidate.type === "text");
  if (!part) return undefined;
  const text = features.conversation.afterReply(part.text);
  // On screen alone where possible: a provider that keeps the conversation starts over if a reply comes back changed.
  if (text === part.text || display.show("assistant", part.text, text)) return undefined;
  const content = message.content.map((other) => (other === part ? { ...part, text } : other));
  return { message: { ...message, content } };
}
