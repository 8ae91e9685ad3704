import { Signal } from "../../domain/signal.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import type { EndedCall } from "../../domain/turns/run.ts";
import type { Host } from "./host.ts";
import { type AssistantMessage, type Message, textOf } from "./run-outcome.ts";

interface CallEvent {
  readonly toolCallId: string;
  readonly toolName: string;
  /** On Pi 1, where a tool such as codemode has made the call. */
  readonly parentToolCallId?: string;
}

interface Round {
  readonly reply: AssistantMessage;
  readonly results: Extract<Message, { role: "toolResult" }>[];
}

/** Follows the tool calls of the reply that is being acted on. */
export class ReplyCalls {
  /**
   * Calls that have come to our gate and not ended, `todo` calls aside. Pi passes a whole batch through the gates
   * before it runs any call of it, unless it runs them one by one. Then a later call is not in here yet.
   */
  private readonly underWay = new Set<string>();
  private readonly callers = new Map<string, string>();
  /** Calls that ran, or that we refused. */
  private readonly accountedFor = new Set<string>();
  private readonly changed = new Signal();
  private round: Round | undefined;

  constructor(
    private readonly host: Host,
    private readonly onEnded: (calls: readonly EndedCall[]) => void,
  ) {
    const { pi } = host;
    pi.on("tool_execution_start", ({ toolCallId, parentToolCallId }: CallEvent) => {
      if (parentToolCallId) this.callers.set(toolCallId, parentToolCallId);
      this.changed.emit();
    });
    pi.on("tool_result", ({ toolCallId }) => void this.accountedFor.add(toolCallId));
    pi.on("tool_execution_end", ({ toolCallId }) => {
      this.underWay.delete(toolCallId);
      this.changed.emit();
    });
    // Not `turn_end`: for each handler of that, Pi 1 goes over the whole session again after every reply.
    pi.on("message_end", ({ message }) => this.hear(message));
    // Some versions give no result for the calls that an abort has left out.
    pi.on("agent_end", () => this.endRound());
    pi.on("agent_start", () => this.underWay.clear());
  }

  gated({ toolCallId, toolName }: CallEvent, wasRefused: boolean): void {
    if (wasRefused) this.accountedFor.add(toolCallId);
    else if (toolName !== todoTool.name) this.underWay.add(toolCallId);
  }

  callerOf(id: string): string | undefined {
    return this.callers.get(id);
  }

  /** A call from a script waits for no script, since that may be waiting for it. It does wait for their calls. */
  othersEnded(id: string, signal: AbortSignal | undefined): Promise<void> {
    const isClear = (): boolean => {
      const scripts = new Set(this.callers.has(id) ? this.callers.values() : []);
      return [...this.underWay].every((other) => scripts.has(other));
    };
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal?.aborted && !isClear()) return;
        stopWatching();
        signal?.removeEventListener("abort", check);
        resolve();
      };
      const stopWatching = this.changed.on(check);
      signal?.addEventListener("abort", check);
      check();
    });
  }

  private hear(message: Message): void {
    if (message.role === "assistant") {
      this.endRound();
      this.round = { reply: message, results: [] };
    }
    if (message.role !== "toolResult" || !this.round) return;
    this.round.results.push(message);
    if (this.round.results.length === callsIn(this.round.reply).length) this.endRound();
  }

  private endRound(): void {
    const calls = this.round?.results.length ? this.endedIn(this.round) : [];
    this.round = undefined;
    for (const record of [this.underWay, this.callers, this.accountedFor]) record.clear();
    if (calls.length > 0) this.onEnded(calls);
  }

  private endedIn({ reply, results }: Round): EndedCall[] {
    const calls = callsIn(reply);
    const reachedGates = reply.stopReason !== "length" && !this.host.context.signal?.aborted;
    return results.map(({ toolCallId, toolName, content, isError }) => {
      const result = textOf(content);
      // Pi does not say who kept a call from running, so its own reasons are ruled out one by one.
      const wasDenied =
        isError &&
        reachedGates &&
        !this.accountedFor.has(toolCallId) &&
        !result.startsWith("Validation failed for tool") &&
        this.host.pi.getActiveTools().includes(toolName);
      const input = calls.find(({ id }) => id === toolCallId)?.arguments;
      return { tool: toolName, input, result, ...(wasDenied && { wasDenied }) };
    });
  }
}

function callsIn({ content }: AssistantMessage): Extract<(typeof content)[number], { type: "toolCall" }>[] {
  return content.filter((part) => part.type === "toolCall");
}
