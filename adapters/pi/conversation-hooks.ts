import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { BriefingMessage } from "../../application/shared/briefing.ts";
import type { PiSession } from "./pi-session.ts";
import type { AssistantMessage } from "./run-outcome.ts";

type Replacement = { readonly message: AssistantMessage } | undefined;

/** Makes the calls into `Conversation` that a host owes, the gate aside. */
export function hookConversation(session: PiSession): void {
  const { host, agent, ui } = session;
  const { pi } = host;

  pi.on("input", async (input) => {
    const refusal = await agent.onInput(input, async () => session.conversation?.beforeRun());
    if (!refusal) return { action: "continue" };
    if (refusal === "diverted") return { action: "handled" };
    ui.notify(`Nothing was sent. ${refusal.reason}`, "warning");
    if (input.source !== "extension") ui.terminal?.fillEditor(input.text);
    if (host.mode === "batch") process.exitCode = 1;
    return { action: "handled" };
  });

  pi.on("before_agent_start", async () => {
    const briefing = await session.conversation?.briefing();
    return briefing && { message: asMessage(briefing) };
  });

  // After a run's last reply a message would cost a request, and hide that reply from print mode. The next run gets it.
  pi.on("session_compact", async () => {
    const briefing = agent.willContinue() && (await session.conversation?.briefing());
    if (briefing) pi.sendMessage(asMessage(briefing));
  });

  pi.on("message_end", ({ message }) => {
    const isFinal = message.role === "assistant" && ["stop", "length"].includes(message.stopReason);
    return isFinal ? afterReply(session, message) : undefined;
  });
}

function asMessage({ text, stream, note }: BriefingMessage): Parameters<ExtensionAPI["sendMessage"]>[0] {
  return { customType: stream, content: text, display: false, details: note };
}

/** A replacement is synchronous, or Pi 0.73 passes the original on before it arrives. */
function afterReply(session: PiSession, message: AssistantMessage): Replacement | Promise<undefined> {
  const part = message.content.findLast((candidate) => candidate.type === "text");
  if (!part) return undefined;
  const { conversation } = session;
  if (!conversation) return /```|~~~/.test(part.text) ? readLate(session, part.text) : undefined;
  const text = conversation.afterReply(part.text);
  if (text === part.text) return undefined;
  const content = message.content.map((other) => (other === part ? { ...part, text } : other));
  return { message: { ...message, content } };
}

/** A block may be a proposal. Print mode hides none, so it can wait for the features and their config. */
async function readLate({ features: { conversation } }: PiSession, text: string): Promise<undefined> {
  await conversation.beforeRun();
  conversation.afterReply(text);
}
