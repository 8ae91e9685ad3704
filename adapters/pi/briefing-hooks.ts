import { briefingStream, formatBriefing } from "../../domain/briefing/briefing.ts";
import { joinBriefings } from "../../domain/briefing/chat-turns.ts";
import { isObject } from "../../domain/is-object.ts";
import { hookFreshContext, isCut, startAfresh } from "./fresh-context.ts";
import type { PiSession } from "./pi-session.ts";
import type { Message } from "./run-outcome.ts";

/** A briefing that was given in the middle of a run. `at` is the time of the request that first held it. */
interface LateBriefing {
  readonly text: string;
  readonly at: number;
}

/** Briefs the model when a run starts, and before any later request if what it must know has changed. */
export function hookBriefings(session: PiSession): void {
  const { host, agent, store } = session;
  const { pi } = host;
  /** The situation in which the run that is under way was last briefed. */
  let briefedIn: string | undefined;
  agent.subscribe(({ kind }) => {
    if (kind === "settled") briefedIn = undefined;
  });

  hookFreshContext(session);

  pi.on("input", ({ source, text }) => {
    if (source !== "extension") session.features.conversation.userSaid(text);
  });

  pi.on("before_agent_start", async () => {
    briefedIn = situationOf(session);
    if (await startAfresh(session)) return undefined;
    const briefing = await session.features.conversation.briefing();
    return briefing && { message: { ...hiddenMessage(briefing.text), details: briefing.note } };
  });

  // A message that is sent to a running Pi may cost a request. So this one is stored as an entry, and put in by us.
  host.onRequest(async (messages) => {
    const situation = situationOf(session);
    if (situation !== briefedIn && !agent.isStopped) {
      briefedIn = situation;
      const briefing = await session.features.conversation.briefing();
      if (briefing) store.append(briefingStream, { ...briefing.note, text: briefing.text, at: host.clock.now() });
    }
    const all = store.read(briefingStream);
    const firstSeen = Math.max(store.compaction(briefingStream).summarized, all.findLastIndex(isCut));
    const late = all.slice(firstSeen).filter(isLate);
    return late.length > 0 ? withBriefings(messages, late) : undefined;
  });

  pi.on("before_provider_request", ({ payload }, { model }) => {
    const isChat = isObject(payload) && Array.isArray(payload.messages) && !ownsTurnTaking.has(model?.api ?? "");
    return isChat ? { ...payload, messages: joinBriefings(payload.messages as unknown[]) } : undefined;
  });
}

/** These APIs take two user messages in a row as one. */
const ownsTurnTaking = new Set(["anthropic-messages", "bedrock-converse-stream"]);

/** Print mode reports an aborted last message as an error, also when a command of ours ended the run on purpose. */
export function noteStop({ host, agent }: PiSession): void {
  if (!agent.wasCutShort || !host.isOpen || agent.isBusy()) return;
  agent.wasCutShort = false;
  host.pi.sendMessage(hiddenMessage(formatBriefing([{ text: "pi-cadence ended that run before your next reply." }])));
}

function situationOf({ features, store }: PiSession): string {
  const { compactions, removals } = store.branch();
  return `${features.planMode.state.phase} ${compactions} ${removals}`;
}

function hiddenMessage(content: string): { customType: string; content: string; display: false } {
  return { customType: briefingStream, content, display: false };
}

function isLate(stored: unknown): stored is LateBriefing {
  return isObject(stored) && typeof stored.text === "string" && typeof stored.at === "number";
}

/** Each goes just before the reply that first followed it, so that every request has it in the same place. */
function withBriefings(messages: readonly Message[], briefings: readonly LateBriefing[]): Message[] {
  const waiting = briefings.map(({ text, at }): Message => ({ role: "custom", ...hiddenMessage(text), timestamp: at }));
  const dueBefore = ({ role, timestamp }: Message): Message[] => {
    if (role !== "assistant") return [];
    const firstLater = waiting.findIndex((briefing) => briefing.timestamp > timestamp);
    return waiting.splice(0, firstLater < 0 ? waiting.length : firstLater);
  };
  return [...messages.flatMap((message) => [...dueBefore(message), message]), ...waiting];
}
