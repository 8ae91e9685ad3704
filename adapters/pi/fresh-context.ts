import { briefingStream } from "../../domain/briefing/briefing.ts";
import { isObject } from "../../domain/is-object.ts";
import type { PiSession } from "./pi-session.ts";
import type { Message } from "./run-outcome.ts";

/** The briefing that began a fresh context. `after` is the timestamp of the last reply that it leaves out. */
interface Cut {
  readonly context: string;
  readonly after?: number;
}

/** Leaves the conversation before the last fresh start out of each request. The session file keeps it all. */
export function hookFreshContext(session: PiSession): void {
  const { host, store } = session;
  const lastCut = (): number | undefined => store.read(briefingStream).findLast(isCut)?.after;

  // Not `onRequest`: after a change in this event, Pi 1 itself gathers the system messages at the head.
  host.pi.on("context", async ({ messages }) => {
    await startAfresh(session);
    const after = lastCut();
    const place = messages.findLastIndex(({ role, timestamp }) => role === "assistant" && timestamp === after);
    return place < 0 ? undefined : { messages: withoutLeadingResults(messages.slice(place + 1)) };
  });

  // Pi would summarize all the earlier steps, which together may be far more than a request can hold.
  host.pi.on("session_before_compact", ({ preparation }) => {
    const after = lastCut();
    if (after === undefined) return;
    for (const part of ["messagesToSummarize", "turnPrefixMessages"] as const) {
      preparation[part] = withoutLeadingResults(preparation[part].filter(({ timestamp }) => timestamp > after));
    }
  });
}

/** Stores the briefing of a fresh start, if one is due. It goes into requests as any briefing given in mid-run does. */
export async function startAfresh({ features, store, host, agent }: PiSession): Promise<boolean> {
  const briefing = agent.isStopped ? undefined : await features.conversation.freshStart({ keepsPrompt: true });
  if (!briefing) return false;
  const { note, text } = briefing;
  store.append(briefingStream, { ...note, text, at: host.clock.now(), after: store.branch().lastReplyAt });
  return true;
}

export function isCut(stored: unknown): stored is Cut {
  return isObject(stored) && typeof stored.context === "string";
}

/** The results of a reply's calls go with it. */
function withoutLeadingResults(messages: readonly Message[]): Message[] {
  const first = messages.findIndex(({ role }) => role !== "toolResult");
  return first < 0 ? [] : messages.slice(first);
}
