import type { InputEvent } from "@mariozechner/pi-coding-agent";
import type { Refusal } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import type { RunOutcome } from "../../domain/turns/run.ts";
import { totalTokens } from "../../domain/turns/usage.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Display } from "./display.ts";
import type { Host } from "./host.ts";
import { ReplyCalls } from "./reply-calls.ts";
import { type AssistantMessage, outcomeOf, type Reply, replyOf } from "./run-outcome.ts";
import type { SettleSignals } from "./settle-estimate.ts";
import { OtherSpending, usageOf } from "./spending.ts";

/** Pi says nothing when a prompt fails to start a run, or when another extension swallows it. */
const startTimeoutMs = 15_000;

/** Piped input, files and images that came with a command. */
export interface Attachment {
  readonly text: string;
  readonly images?: InputEvent["images"];
}

interface Run {
  readonly replies: Reply[];
  /** How it was announced, unless it is one of ours. */
  start?: AgentEvent;
  /** Set until Pi has started the run. */
  stopWaiting?: Cancel;
  /** Esc while Pi waits to retry ends the run on its last error, with no sign of the abort. */
  escapedAfterError?: boolean;
  /** Messages of the user's that have joined the run, and that Pi still holds back. */
  queued?: number;
  /** A request is out, and its reply has not ended. */
  isRequesting?: boolean;
  /** We have ended the run, so whatever Pi tries next in it is called off. */
  isStopped?: boolean;
}

/** Turns Pi's events into runs that start once and settle once. */
export class PiAgent implements Agent {
  readonly calls: ReplyCalls;
  /** Goes with the next prompt that is sent. */
  attachment: Attachment | undefined;
  /** Whether the run that settled last was cut short by `stop`. */
  wasCutShort = false;
  private run: Run | undefined;
  private readonly spending: OtherSpending;
  private readonly events = new Signal<AgentEvent>();
  private readonly signals: SettleSignals;

  constructor(
    private readonly host: Host,
    private readonly display: Display,
  ) {
    const { pi } = host;
    this.spending = new OtherSpending(host, (usage) => this.events.emit({ kind: "spent", usage }));
    this.calls = new ReplyCalls(host, (calls) => this.events.emit({ kind: "calls ended", calls }));
    // Before the settling is watched, which would otherwise wait for this compaction.
    pi.on("session_before_compact", () => (this.isStopped ? { cancel: true } : undefined));
    this.signals = host.watchSettling((aborted) => this.end(aborted));
    pi.on("agent_start", () => {
      this.run?.stopWaiting?.();
      const isUnannounced = !this.run;
      this.run = { ...this.run, replies: this.run?.replies ?? [], stopWaiting: undefined, escapedAfterError: false };
      if (!isUnannounced) return;
      this.spending.startAfresh();
      this.events.emit({ kind: "started", by: "other" });
    });
    host.onRequest(() => {
      this.spending.report();
      // Pi forgets an abort that came before the run began, or between two of its attempts.
      if (this.isStopped) host.context.abort();
      else if (this.run) this.run.isRequesting = true;
      return undefined;
    });
    pi.on("message_end", ({ message }) => {
      if (message.role === "assistant") this.hear(message);
      if (message.role === "user" && this.run?.queued) {
        this.run.queued--;
        this.events.emit({ kind: "delivered" });
      }
    });
    pi.on("session_tree", () => this.events.emit({ kind: "interrupted" }));
    host.onClose(() => {
      this.events.emit({ kind: "closed" });
      this.end(true);
    });
  }

  get isStopped(): boolean {
    return this.run?.isStopped === true;
  }

  send(prompt: string, caption?: string): void {
    this.expectStart();
    if (this.refuseIf(this.obstacle())) return;
    const { text: attached, images = [] } = this.attachment ?? {};
    this.attachment = undefined;
    const text = attached ? `${attached}\n\n${prompt}` : prompt;
    if (caption) this.display.caption(text, caption);
    this.host.pi.sendUserMessage([{ type: "text", text }, ...images]);
  }

  /** Sends a message of the user's that Pi mistook for a command. Resolves when its run has settled. */
  relay(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      const stopListening = this.events.on((event) => {
        if (event.kind !== "settled") return;
        stopListening();
        if (event.outcome.kind === "never-started") reject(new Error(event.outcome.reason));
        else resolve();
      });
      this.events.emit({ kind: "started", by: "user", prompt: text });
      this.send(text);
    });
  }

  stop(): void {
    if (!this.run || !this.host.isOpen) return;
    this.run.isStopped = true;
    // A run that has given its last reply is left to complete.
    if (this.run.isRequesting || this.willContinue()) this.host.context.abort();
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
    if (this.run && isFromUser) return this.join(this.run, text, Boolean(images?.length));
    if (this.run && !this.run.stopWaiting) return undefined;
    if (!this.run) {
      this.expectStart();
      this.announce({ kind: "started", by: isFromUser ? "user" : "other", prompt: text });
    }
    await this.host.keys.catchUp();
    const refusal = await beforeRun();
    this.refuseIf(refusal?.reason ?? this.obstacle());
    return refusal;
  }

  /** For listeners that have subscribed in the middle of a run. */
  announceRun(): void {
    if (this.run) this.events.emit(this.run.start ?? { kind: "started", by: "other" });
  }

  /** Pi is done with the run, whatever it might have gone on to do. */
  settleNow(): void {
    this.signals.settleNow();
  }

  /** Whether a request will follow in the run that is under way. */
  private willContinue(): boolean {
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

  private announce(start: AgentEvent): void {
    if (this.run) this.run.start = start;
    this.events.emit(start);
  }

  private join(run: Run, text: string, hasImages: boolean): "diverted" | undefined {
    let isDiverted = false;
    const divert = (): string => {
      isDiverted = true;
      return text;
    };
    this.events.emit({ kind: "joined", divert: hasImages ? undefined : divert });
    if (isDiverted) return "diverted";
    run.queued = (run.queued ?? 0) + 1;
    return undefined;
  }

  private hear(message: AssistantMessage): void {
    const { run } = this;
    const usage = usageOf(message.usage);
    // Pi makes up a reply for a request that was called off before it went out.
    const wasCalledOff = totalTokens(usage) === 0 && (message.stopReason === "aborted" || this.isStopped);
    if (run) {
      run.isRequesting = false;
      run.replies.push(replyOf(message));
    }
    if (!wasCalledOff) this.events.emit({ kind: "replied", model: `${message.provider}/${message.model}`, usage });
  }

  private expectStart(): void {
    this.spending.startAfresh();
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
    this.spending.report();
    const { replies = [], escapedAfterError = false, isStopped = false } = this.run ?? {};
    const wasRetryCalledOff = (escapedAfterError || isStopped) && replies.at(-1)?.stopReason === "error";
    this.settle(outcomeOf(replies, aborted || wasRetryCalledOff));
  }

  private settle(outcome: RunOutcome): void {
    if (!this.run) return;
    this.run.stopWaiting?.();
    this.wasCutShort = this.isStopped && outcome.kind === "aborted";
    this.run = undefined;
    this.events.emit({ kind: "settled", outcome });
  }
}
