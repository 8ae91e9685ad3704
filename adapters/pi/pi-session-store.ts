import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Host } from "./host.ts";

/** A stream is the custom entries of that type, and the details of its custom messages. */
export class PiSessionStore implements SessionStore {
  readonly id: string;
  /** Whether a line of the session file was found damaged. */
  hasGap = false;
  private cached: { readonly leaf: string | null; readonly branch: readonly SessionEntry[] } = {
    leaf: null,
    branch: [],
  };

  constructor(private readonly host: Host) {
    this.id = host.context.sessionManager.getSessionId();
  }

  append(stream: string, event: object): void {
    // Pi holds the data by reference, and may write it much later.
    if (this.host.isOpen) this.host.pi.appendEntry(stream, JSON.parse(JSON.stringify(event)));
  }

  read(stream: string): readonly unknown[] {
    return eventsIn(this.branch(), stream);
  }

  compaction(stream: string): { count: number; summarized: number } {
    const branch = this.branch();
    const compactions = branch.filter((entry) => entry.type === "compaction");
    const last = compactions.at(-1);
    const firstKept = last ? branch.findIndex(({ id }) => id === last.firstKeptEntryId || id === last.id) : 0;
    return { count: compactions.length, summarized: eventsIn(branch.slice(0, firstKept), stream).length };
  }

  onBranchChange(listener: () => void): void {
    this.host.pi.on("session_tree", listener);
  }

  /** Pi 0.73's `getBranch` takes quadratic time, so only what is new since the last call is walked. */
  branch(): readonly SessionEntry[] {
    if (!this.host.isOpen) return this.cached.branch;
    const { sessionManager } = this.host.context;
    const leaf = sessionManager.getLeafId();
    if (leaf === this.cached.leaf) return this.cached.branch;
    const added: SessionEntry[] = [];
    let id = leaf;
    while (id !== null && id !== this.cached.leaf) {
      const entry = sessionManager.getEntry(id);
      if (entry) added.push(entry);
      id = entry ? entry.parentId : this.bridgeGap(added);
    }
    this.cached = { leaf, branch: (id === null ? [] : this.cached.branch).concat(added.reverse()) };
    return this.cached.branch;
  }

  /**
   * Pi drops a damaged line, and with it everything before. We go on from the line above it instead. What was lost
   * may have switched plan mode on, so it counts as an unreadable record of that; the model has forgotten the rest.
   */
  private bridgeGap(added: SessionEntry[]): string | null {
    const entries = this.host.context.sessionManager.getEntries();
    const above = entries[entries.findIndex(({ id }) => id === added.at(-1)?.id) - 1];
    const gap = { id: `gap-${added.length}`, parentId: null, timestamp: "" };
    added.push(
      { ...gap, type: "custom", customType: "planit" },
      { ...gap, type: "compaction", summary: "", firstKeptEntryId: "", tokensBefore: 0 },
    );
    this.hasGap = true;
    return above?.id ?? null;
  }
}

function eventsIn(entries: readonly SessionEntry[], stream: string): unknown[] {
  const events: unknown[] = [];
  for (const entry of entries) {
    if (entry.type === "custom" && entry.customType === stream) events.push(entry.data);
    else if (entry.type === "custom_message" && entry.customType === stream) events.push(entry.details);
  }
  return events;
}
