import type { BriefingMessage } from "../../application/shared/briefing.ts";
import type { PiSession } from "./pi-session.ts";

function asMessage({ text, stream, note }: BriefingMessage): {
  customType: string;
  content: string;
  display: boolean;
  details: object;
} {
  return { customType: stream, content: text, display: false, details: note };
}

/** Makes the calls into `Conversation` that a host owes, the gate aside. */
export function hookConversation(session: PiSession): void {
  const { host, agent, ui } = session;
  const { pi } = host;
  const nextBriefing = async (): Promise<BriefingMessage | undefined> =>
    session.isDormant ? undefined : session.features.conversation.briefing();

  pi.on("input", async (input) => {
    const conversation = session.isDormant ? undefined : session.features.conversation;
    const refusal = await agent.onInput(input, async () => conversation?.beforeRun());
    if (!refusal || refusal === "diverted") return { action: refusal ? "handled" : "continue" };
    ui.notify(`Nothing was sent. ${refusal.reason}`, "warning");
    if (input.source !== "extension") ui.terminal?.fillEditor(input.text);
    if (host.mode === "batch") process.exitCode = 1;
    return { action: "handled" };
  });

  pi.on("before_agent_start", async () => {
    const briefing = await nextBriefing();
    return briefing && { message: asMessage(briefing) };
  });

  // After a run's last reply a message would cost a request, and hide that reply from print mode. The next run gets it.
  pi.on("session_compact", async () => {
    const briefing = agent.willContinue() && (await nextBriefing());
    if (briefing) pi.sendMessage(asMessage(briefing));
  });

  /** A block may be a proposal. Print mode hides none, so it can wait for the features and their config. */
  const readLate = async (text: string): Promise<undefined> => {
    await session.features.conversation.beforeRun();
    session.features.conversation.afterReply(text);
    return undefined;
  };

  // Synchronous, or Pi 0.73 passes the original on before the replacement arrives.
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant" || !["stop", "length"].includes(message.stopReason)) return undefined;
    const part = message.content.findLast((candidate) => candidate.type === "text");
    if (session.isDormant) return part && /```|~~~/.test(part.text) ? readLate(part.text) : undefined;
    const text = part && session.features.conversation.afterReply(part.text);
    if (text === undefined || text === part?.text) return undefined;
    return {
      message: { ...message, content: message.content.map((other) => (other === part ? { ...other, text } : other)) },
    };
  });
}
