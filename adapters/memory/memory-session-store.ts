import { Signal } from "../../domain/signal.ts";
import type { SessionStore } from "../../ports/session-store.ts";

const compactions = "compaction";

export class MemorySessionStore implements SessionStore {
  private branch: { readonly stream: string; readonly json: string }[] = [];
  private readonly moved = new Signal();

  constructor(readonly id = "memory") {}

  append(stream: string, event: object): void {
    this.branch.push({ stream, json: JSON.stringify(event) });
  }

  read(stream: string): readonly unknown[] {
    return this.branch.filter((entry) => entry.stream === stream).map(({ json }) => JSON.parse(json));
  }

  compaction(stream: string): { count: number; summarized: number } {
    const summarized = this.branch.slice(0, this.branch.findLastIndex((entry) => entry.stream === compactions) + 1);
    const countOf = (name: string): number => summarized.filter((entry) => entry.stream === name).length;
    return { count: countOf(compactions), summarized: countOf(stream) };
  }

  onBranchChange(listener: () => void): void {
    this.moved.on(listener);
  }

  /** Records that the whole conversation so far has been replaced by a summary. */
  compact(): void {
    this.append(compactions, {});
  }

  /** Returns a function that moves the active branch back to this point. */
  bookmark(): () => void {
    const branch = [...this.branch];
    return () => {
      this.branch = [...branch];
      this.moved.emit();
    };
  }

  /** The same branch, as a restart or a fork would open it. */
  copy(): MemorySessionStore {
    const copy = new MemorySessionStore(this.id);
    copy.branch = [...this.branch];
    return copy;
  }
}
