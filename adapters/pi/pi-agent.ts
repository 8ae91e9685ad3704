import type { InputEvent } from "@mariozechner/pi-coding-agent";
import type { Refusal } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import type { RunOutcome } from "../../domain/turns/run.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Host } from "./host.ts";
import { outcomeOf, type Reply, replyOf, spendingOf } from "./run-outcome.ts";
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
  private readonly events = new Signal<AgentEvent>();
  private readonly signals: SettleSignals;

  constructor(private readonly host: Host) {
    const { pi } = host;
    this.signals = host.watchSettling((aborted) => this.end(aborted));
    pi.on("agent_start", () => {
      this.run?.stopWaiting?.();
      const isUnannounced = !this.run;
      this.run = { replies: this.run?.replies ?? [] };
      if (isUnannounced) this.events.emit({ kind: "started", by: "other" });
    });
    pi.on("message_end", ({ message }) => {
      if (message.role === "assistant") this.run?.replies.push(replyOf(message));
      const spending = spendingOf(message);
      if (spending) this.events.emit({ kind: "replied", ...spending });
    });
    pi.on("session_tree", () => this.events.emit({ kind: "interrupted" }));
    host.onClose(() => {
      this.events.emit({ kind: "closed" });
      this.end(true);
    });
  }

  send(prompt: string): void {
    this.expectStart();
    if (!this.refuseIf(this.obstacle())) this.host.pi.sendUserMessage(prompt);
  }

  isBusy(): boolean {
    return this.run !== undefined || this.isPiWorking();
  }

  subscribe(listener: (event: AgentEvent) => void): void {
    this.events.on(listener);
  }

  /**
   * For Pi's `input` event. A run counts from its prompt, not from `agent_start`, so that nothing of ours is sent
   * in between. `beforeRun` is awaited if the prompt begins a run, and its refusal is passed on.
   */
  async onInput(
    { source, text, images }: InputEvent,
    beforeRun: () => Promise<Refusal | undefined>,
  ): Promise<Refusal | "diverted" | undefined> {
    const isFromUser = source !== "extension";
    if (!this.run?.stopWaiting) this.signals.settleNow();
    if (this.run && (!this.run.stopWaiting || isFromUser)) {
      let isDiverted = false;
      const divert = (): string => {
        isDiverted = true;
        return text;
      };
      if (isFromUser) this.events.emit({ kind: "joined", divert: images?.length ? undefined : divert });
      return isDiverted ? "diverted" : undefined;
    }
    if (!this.run) {
      this.expectStart();
      this.events.emit({ kind: "started", by: isFromUser ? "user" : "other", prompt: text });
    }
    const refusal = await beforeRun();
    this.refuseIf(refusal?.reason ?? this.obstacle());
    return refusal;
  }

  /** For listeners that have subscribed in the middle of a run. */
  announceRun(): void {
    if (this.run) this.events.emit({ kind: "started", by: "other" });
  }

  /** Pi is done with the run, whatever it might have gone on to do. */
  settleNow(): void {
    this.signals.settleNow();
  }

  /** Whether a request will follow in the run that is under way. */
  willContinue(): boolean {
    const last = this.run?.stopWaiting ? undefined : this.run?.replies.at(-1);
    return (
      last !== undefined && (!["stop", "aborted"].includes(last.stopReason) || this.host.context.hasPendingMessages())
    );
  }

  /** Between runs Pi has nothing to abort, so it passes no Esc on. */
  interrupt(): void {
    if (this.run?.replies.at(-1)?.stopReason === "error") this.run.escapedAfterError = true;
    if (!this.host.context.isIdle()) return;
    // First, so that whoever takes up a run that has only just ended is called off too.
    this.signals.settleNow();
    this.events.emit({ kind: "interrupted" });
  }

  private expectStart(): void {
    const run: Run = { replies: [] };
    this.run = run;
    const wait = (): void => {
      run.stopWaiting = this.host.clock.after(startTimeoutMs, () => {
        if (this.isPiWorking()) wait();
        else this.refuseIf(`Pi began no run within ${startTimeoutMs / 1000}s.`);
      });
    };
    wait();
  }

  private refuseIf(reason: string | undefined): boolean {
    if (reason) this.settle({ kind: "never-started", reason });
    return reason !== undefined;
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
    this.events.emit({ kind: "settled", outcome });
  }
}
