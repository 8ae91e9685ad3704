import { Signal } from "../../domain/signal.ts";
import type { SessionStore } from "../../ports/session-store.ts";

const compactions = "compaction";

/** Each stream's events, with their places on the branch. */
type Branch = Map<string, { readonly place: number; readonly json: string }[]>;

export class MemorySessionStore implements SessionStore {
  private branch: Branch = new Map();
  private appended = 0;
  private readonly moved = new Signal();

  constructor(readonly id = "memory") {}

  append(stream: string, event: object): void {
    const entries = this.branch.get(stream) ?? [];
    entries.push({ place: this.appended++, json: JSON.stringify(event) });
    this.branch.set(stream, entries);
  }

  read(stream: string): readonly unknown[] {
    return this.branch.get(stream)?.map(({ json }) => JSON.parse(json)) ?? [];
  }

  compaction(stream: string): { count: number; summarized: number } {
    const all = this.branch.get(compactions) ?? [];
    const last = all.at(-1)?.place ?? -1;
    return { count: all.length, summarized: this.branch.get(stream)?.filter(({ place }) => place < last).length ?? 0 };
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
    const branch = copyOf(this.branch);
    return () => {
      this.branch = copyOf(branch);
      this.moved.emit();
    };
  }

  /** The same branch, as a restart or a fork would open it. */
  copy(): MemorySessionStore {
    const copy = new MemorySessionStore(this.id);
    copy.branch = copyOf(this.branch);
    copy.appended = this.appended;
    return copy;
  }
}

function copyOf(branch: Branch): Branch {
  return new Map([...branch].map(([stream, entries]) => [stream, [...entries]]));
}
