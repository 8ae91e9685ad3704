import type { SessionStore } from "../../ports/session-store.ts";
import type { Host } from "./host.ts";

/** A stream is the custom entries of that type. A new session or a fork gets a new store. */
export class PiSessionStore implements SessionStore {
  constructor(private readonly host: Host) {}

  append(stream: string, event: object): void {
    // Pi holds the data by reference, and may write it much later.
    if (this.host.isOpen) this.host.pi.appendEntry(stream, JSON.parse(JSON.stringify(event)));
  }

  read(stream: string): readonly unknown[] {
    const branch = this.host.context.sessionManager.getBranch();
    return branch.flatMap((entry) => (entry.type === "custom" && entry.customType === stream ? [entry.data] : []));
  }

  onBranchChange(listener: () => void): void {
    this.host.pi.on("session_tree", listener);
  }
}
