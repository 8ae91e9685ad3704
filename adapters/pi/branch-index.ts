import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { isObject } from "../../domain/config/fields.ts";
import { todoTool } from "../../domain/todos/tool.ts";

/** In the details of our `todo` results, to tell them from another extension's. */
export const todoResultMark = { by: "pi-cadence" };

/** What we need to know of a branch, gathered in one pass over its entries. */
export class BranchIndex {
  readonly streams = new Map<string, { readonly event: unknown; readonly place: number }[]>();
  compactions = 0;
  /** The place of the first entry that the model still sees. */
  firstKept = 0;
  hasGap = false;
  hasForeignTodos = false;
  private readonly ids: string[] = [];

  get leaf(): string | null {
    return this.ids.at(-1) ?? null;
  }

  /** Whether anything of ours, or of pi-planit's, is stored on the branch. */
  get hasState(): boolean {
    return [...this.streams.keys()].some(isOurStream);
  }

  add(entry: SessionEntry | "gap"): void {
    if (entry === "gap") {
      // The model has forgotten all before it. And the lost line may have switched plan mode on.
      this.hasGap = true;
      this.compact("");
      this.record("planit", undefined);
      return;
    }
    if (entry.type === "message") {
      const { message } = entry;
      if (message.role === "toolResult" && message.toolName === todoTool.name && !message.isError) {
        this.hasForeignTodos ||= !(isObject(message.details) && message.details.by === todoResultMark.by);
      }
    } else if (entry.type === "custom") {
      this.record(entry.customType, entry.data);
    } else if (entry.type === "custom_message") {
      this.record(entry.customType, entry.details);
    } else if (entry.type === "compaction") {
      this.compact(entry.firstKeptEntryId);
    }
    this.ids.push(entry.id);
  }

  private record(stream: string, event: unknown): void {
    if (!this.streams.has(stream)) this.streams.set(stream, []);
    this.streams.get(stream)?.push({ event, place: this.ids.length });
  }

  private compact(firstKeptId: string): void {
    const place = this.ids.lastIndexOf(firstKeptId);
    this.compactions++;
    this.firstKept = place < 0 ? this.ids.length : place;
  }
}

export function isOurStream(name: string): boolean {
  return name === "planit" || name.startsWith("cadence-");
}
