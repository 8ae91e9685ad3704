import type { SessionStore } from "../../ports/session-store.ts";

export class MemorySessionStore implements SessionStore {
  private branch: { readonly stream: string; readonly json: string }[] = [];
  private readonly listeners: (() => void)[] = [];

  append(stream: string, event: object): void {
    this.branch.push({ stream, json: JSON.stringify(event) });
  }

  read(stream: string): readonly unknown[] {
    return this.branch.filter((entry) => entry.stream === stream).map(({ json }) => JSON.parse(json));
  }

  onBranchChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Returns a function that moves the active branch back to this point. */
  bookmark(): () => void {
    const branch = [...this.branch];
    return () => {
      this.branch = [...branch];
      for (const listener of this.listeners) listener();
    };
  }
}
