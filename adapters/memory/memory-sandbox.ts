import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { DiscardedChange, SandboxKind } from "../../domain/sandbox/sandbox.ts";
import type { Sandbox, SandboxedCommand } from "../../ports/sandbox.ts";

/** Confines nothing: it marks a command, and reports the changes and scratch files that a test gives it. */
export class MemorySandbox implements Sandbox {
  discarded: readonly DiscardedChange[] = [];
  scratch: readonly string[] = [];

  constructor(private readonly kind: SandboxKind | Refusal = "overlay") {}

  async open(): Promise<SandboxKind | Refusal> {
    return this.kind;
  }

  async wrap(command: string): Promise<SandboxedCommand> {
    const { kind } = this;
    if (isRefusal(kind)) throw new Error(kind.reason);
    return { command: `sandboxed ${command}`, finish: async () => ({ kind, discarded: this.discarded }) };
  }

  async scratchNames(): Promise<readonly string[]> {
    return this.scratch;
  }

  async close(): Promise<void> {
    this.scratch = [];
  }
}
