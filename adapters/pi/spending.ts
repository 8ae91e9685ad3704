import type { Usage } from "../../domain/turns/usage.ts";
import type { Host } from "./host.ts";
import type { AssistantMessage } from "./run-outcome.ts";

type PiUsage = AssistantMessage["usage"];

/** A provider or a tool from an extension may leave any of the figures out. */
export function usageOf(usage: Partial<PiUsage> | undefined): Usage {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cost } = usage ?? {};
  return { input, output, cacheRead, cacheWrite, cost: cost?.total || 0 };
}

/**
 * What a run spends besides its replies. Pi 1 stores that on tool results, on compactions and in entries of its own,
 * and has no event for the last, so the entries are read from the branch. Pi 0.73 stores none of it.
 */
export class OtherSpending {
  private lastSeen: string | null | undefined;

  constructor(
    private readonly host: Host,
    private readonly onSpent: (usage: Usage) => void,
  ) {
    host.pi.on("message_end", ({ message }) => {
      if (message.role !== "toolResult") return;
      this.report();
      const usage = spentIn(message);
      if (usage) onSpent(usageOf(usage));
    });
    host.pi.on("session_compact", () => this.report());
    host.pi.on("session_tree", () => this.startAfresh());
  }

  /** What was spent before now is not this run's. */
  startAfresh(): void {
    if (this.host.isOpen) this.lastSeen = this.host.context.sessionManager.getLeafId();
  }

  report(): void {
    if (!this.host.isOpen || this.lastSeen === undefined) return;
    const { sessionManager } = this.host.context;
    const spent: PiUsage[] = [];
    let entry = sessionManager.getLeafEntry();
    while (entry && entry.id !== this.lastSeen) {
      const usage = spentIn(entry);
      if (usage) spent.push(usage);
      entry = entry.parentId ? sessionManager.getEntry(entry.parentId) : undefined;
    }
    this.startAfresh();
    for (const usage of spent.reverse()) this.onSpent(usageOf(usage));
  }
}

function spentIn(entryOrResult: object): PiUsage | undefined {
  return (entryOrResult as { readonly usage?: PiUsage }).usage;
}
