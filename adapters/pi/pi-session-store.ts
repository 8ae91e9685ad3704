import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { Signal } from "../../domain/signal.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import { BranchIndex } from "./branch-index.ts";
import type { Host } from "./host.ts";

/** A stream is the custom entries of that type, and the details of its custom messages. */
export class PiSessionStore implements SessionStore {
  readonly id: string;
  private readonly moved = new Signal();
  private index = this.emptyIndex();

  constructor(private readonly host: Host) {
    this.id = host.context.sessionManager.getSessionId();
    host.pi.on("session_tree", () => this.moved.emit());
  }

  append(stream: string, event: object): void {
    // Pi holds the data by reference, and may write it much later.
    if (this.host.isOpen) this.host.pi.appendEntry(stream, JSON.parse(JSON.stringify(event)));
  }

  read(stream: string): readonly unknown[] {
    const records = this.branch().streams.get(stream) ?? [];
    return records.map(({ event }) => event);
  }

  compaction(stream: string): { count: number; summarized: number } {
    const { streams, compactions, firstKept } = this.branch();
    return {
      count: compactions,
      summarized: streams.get(stream)?.filter(({ place }) => place < firstKept).length ?? 0,
    };
  }

  onBranchChange(listener: () => void): void {
    this.moved.on(listener);
  }

  /** Walks only the entries that are new since the last call, unless the branch has changed. */
  branch(): BranchIndex {
    if (!this.host.isOpen) return this.index;
    const { sessionManager } = this.host.context;
    const added: (SessionEntry | undefined)[] = [];
    let id = sessionManager.getLeafId();
    let child: SessionEntry | undefined;
    while (id !== null && id !== this.index.leaf) {
      const entry = sessionManager.getEntry(id);
      added.push(entry);
      id = entry ? entry.parentId : this.idAbove(child);
      child = entry ?? child;
    }
    if (id !== this.index.leaf) this.index = this.emptyIndex();
    for (const entry of added.reverse()) {
      if (entry) this.index.add(entry);
      else this.index.addGap();
    }
    return this.index;
  }

  private emptyIndex(): BranchIndex {
    return new BranchIndex((id) => this.host.context.sessionManager.getEntry(id)?.parentId);
  }

  /** Pi drops a damaged line, and with it everything before. We go on from the line above it instead. */
  private idAbove(child: SessionEntry | undefined): string | null {
    const entries = this.host.context.sessionManager.getEntries();
    return entries[entries.findIndex(({ id }) => id === child?.id) - 1]?.id ?? null;
  }
}
