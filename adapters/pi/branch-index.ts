import type { SessionEntry, SessionMessageEntry } from "@mariozechner/pi-coding-agent";
import { briefingStream } from "../../domain/briefing/briefing.ts";
import { isObject } from "../../domain/is-object.ts";
import { todoTool } from "../../domain/todos/tool.ts";

/** In the details of our `todo` results, to tell them from another extension's. */
export const todoResultMark = { by: "pi-cadence" };

interface StoredEvent {
  readonly event: unknown;
  readonly place: number;
  /** Of the entry, where that is a message. */
  readonly messageId?: string;
}

/** An entry of Pi 1, by which an extension takes a message out of the model's context, or replaces its text. */
interface ContextEdit {
  readonly type: "context_edit";
  readonly id: string;
  readonly targetId: string;
}

/** What we need to know of a branch, gathered in one pass over its entries. */
export class BranchIndex {
  readonly streams = new Map<string, StoredEvent[]>();
  compactions = 0;
  /** How many of our messages another extension has taken out of the model's context. */
  removals = 0;
  /** The place of the first entry that the model still sees. */
  firstKept = 0;
  /** The timestamp of the last reply that Pi still sends. It drops one that failed or was aborted. */
  lastReplyAt: number | undefined;
  hasGap = false;
  hasForeignTodos = false;
  leaf: string | null = null;
  private length = 0;

  constructor(private readonly parentOf: (id: string) => string | null | undefined) {}

  /** Whether anything of ours, or of pi-planit's, is stored on the branch. */
  get hasState(): boolean {
    return [...this.streams.keys()].some(isOurStream);
  }

  add(entry: SessionEntry | ContextEdit): void {
    if (entry.type === "message") this.hear(entry.message);
    else if (entry.type === "custom") this.record(entry.customType, entry.data);
    else if (entry.type === "custom_message") this.record(entry.customType, entry.details, entry.id);
    else if (entry.type === "context_edit") this.forget(entry.targetId);
    else if (entry.type === "compaction") this.compact(this.countFrom(entry.firstKeptEntryId));
    this.leaf = entry.id;
    this.length++;
  }

  /** A line is lost. The model has forgotten all before it, and it may have switched plan mode on. */
  addGap(): void {
    this.hasGap = true;
    this.compact(0);
    this.record("planit", undefined);
  }

  private hear(message: SessionMessageEntry["message"]): void {
    this.hasForeignTodos ||= isForeignTodo(message);
    const isReply = message.role === "assistant" && !["error", "aborted"].includes(message.stopReason);
    if (isReply) this.lastReplyAt = message.timestamp;
  }

  private record(stream: string, event: unknown, messageId?: string): void {
    if (!this.streams.has(stream)) this.streams.set(stream, []);
    this.streams.get(stream)?.push({ event, place: this.length, messageId });
  }

  /** What the model no longer sees counts as never told. */
  private forget(targetId: string): void {
    const briefings = this.streams.get(briefingStream) ?? [];
    const index = briefings.findLastIndex(({ messageId }) => messageId === targetId);
    if (index >= 0) this.removals += briefings.splice(index, 1).length;
  }

  private compact(keptCount: number): void {
    this.compactions++;
    this.firstKept = this.length - keptCount;
  }

  /** The entries from this one to the leaf. None if it is not on the branch. */
  private countFrom(firstId: string): number {
    let count = 1;
    for (let id: string | null | undefined = this.leaf; id; id = this.parentOf(id), count++) {
      if (id === firstId) return count;
    }
    return 0;
  }
}

function isForeignTodo(message: SessionMessageEntry["message"]): boolean {
  if (message.role !== "toolResult" || message.toolName !== todoTool.name || message.isError) return false;
  return !(isObject(message.details) && message.details.by === todoResultMark.by);
}

export function isOurStream(name: string): boolean {
  return name === "planit" || name.startsWith("cadence-");
}
