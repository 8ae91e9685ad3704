import type { RunOutcome } from "../../domain/turns/run.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Host } from "./host.ts";
import { outcomeOf, type Reply } from "./run-outcome.ts";
import type { SettleSignals } from "./settle-estimate.ts";

/** Pi says nothing when a prompt fails to start a run, or when another extension swallows it. */
const startTimeoutMs = 15_000;

interface Run {
  readonly replies: Reply[];
  /** Set until Pi has started the run. */
  stopWaiting?: Cancel;
  /** Esc while Pi waits to retry ends the run on its last error, with no sign of the abort. */
  escapedAfterError?: boolean;
}

/** Turns Pi's events into runs that start once and settle once. */
export class PiAgent implements Agent {
  private run: Run | undefined;
  private readonly listeners = new Set<(event: AgentEvent) => void>();
  private readonly signals: SettleSignals;

  constructor(private readonly host: Host) {
    const { pi } = host;
    this.signals = host.watchSettling((aborted) => this.end(aborted));
    // A run counts from its prompt, not from `agent_start`, so that nothing of ours is sent in between.
    pi.on("input", ({ source }) => {
      if (this.run?.stopWaiting) return;
      this.signals.settleNow();
      if (this.run) return;
      this.emit({ kind: "started", by: source === "extension" ? "other" : "user" });
      this.expectStart();
    });
    pi.on("agent_start", () => {
      this.run?.stopWaiting?.();
      const isUnannounced = !this.run;
      this.run = { replies: this.run?.replies ?? [] };
      if (isUnannounced) this.emit({ kind: "started", by: "other" });
    });
    pi.on("agent_end", ({ messages }) => {
      this.run?.replies.push(...messages.filter((message) => message.role === "assistant"));
    });
    pi.on("session_tree", () => this.emit({ kind: "interrupted" }));
    host.onClose(() => {
      this.emit({ kind: "interrupted" });
      this.end(true);
    });
  }

  send(prompt: string): void {
    if (this.expectStart()) this.host.pi.sendUserMessage(prompt);
  }

  isBusy(): boolean {
    return this.run !== undefined || this.isPiWorking();
  }

  subscribe(listener: (event: AgentEvent) => void): void {
    this.listeners.add(listener);
  }

  /** Between runs Pi has nothing to abort, so it passes no Esc on. */
  interrupt(): void {
    if (this.run?.replies.at(-1)?.stopReason === "error") this.run.escapedAfterError = true;
    if (!this.host.context.isIdle()) return;
    this.emit({ kind: "interrupted" });
    this.signals.settleNow();
  }

  private expectStart(): boolean {
    const run: Run = { replies: [] };
    this.run = run;
    const obstacle = this.obstacle();
    if (obstacle) {
      this.settle({ kind: "never-started", reason: obstacle });
      return false;
    }
    const wait = (): void => {
      run.stopWaiting = this.host.clock.after(startTimeoutMs, () => {
        if (this.isPiWorking()) wait();
        else this.settle({ kind: "never-started", reason: `Pi began no run within ${startTimeoutMs / 1000}s.` });
      });
    };
    wait();
    return true;
  }

  private obstacle(): string | undefined {
    if (!this.host.isOpen) return "The session has ended.";
    const { model, modelRegistry } = this.host.context;
    if (!model || model.provider === "unknown") return "No model is selected. Use /login or /model.";
    return modelRegistry.hasConfiguredAuth(model)
      ? undefined
      : `There is no API key for ${model.provider}. Use /login.`;
  }

  private isPiWorking(): boolean {
    return this.host.isOpen && (!this.host.context.isIdle() || this.signals.isCompacting());
  }

  private end(aborted: boolean): void {
    const { replies = [], escapedAfterError = false } = this.run ?? {};
    this.settle(outcomeOf(replies, aborted || (escapedAfterError && replies.at(-1)?.stopReason === "error")));
  }

  private settle(outcome: RunOutcome): void {
    if (!this.run) return;
    this.run.stopWaiting?.();
    this.run = undefined;
    this.emit({ kind: "settled", outcome });
  }

  private emit(event: AgentEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
