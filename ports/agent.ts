import type { EndedCall, RunOutcome } from "../domain/turns/run.ts";
import type { RequestUsage, Usage } from "../domain/turns/usage.ts";

export type AgentEvent =
  /** A run began that did not come from `send`. */
  | { readonly kind: "started"; readonly by: "user" | "other"; readonly prompt?: string }
  /** The user sent a message into the run that is under way. `divert` keeps it out, and gives its text. */
  | { readonly kind: "joined"; readonly divert?: () => string }
  /** A message that had joined the run has now reached the model. A host that delivers at once need not say so. */
  | { readonly kind: "delivered" }
  /** One request of the run was answered. */
  | ({ readonly kind: "replied" } & RequestUsage)
  /** Something other than a reply has used tokens: a compaction, a tool that asks a model, another extension. */
  | { readonly kind: "spent"; readonly usage: Usage }
  /** The calls of one reply have all ended. A `stop` from within a listener keeps the next request from being sent. */
  | { readonly kind: "calls ended"; readonly calls: readonly EndedCall[] }
  /** Once per run, whoever began it. Retries and compactions are not ends. */
  | { readonly kind: "settled"; readonly outcome: RunOutcome }
  /** The user called off whatever was to come next, or moved to another branch. */
  | { readonly kind: "interrupted" }
  /** The conversation is over. */
  | { readonly kind: "closed" };

/** Only the turn coordinator uses this port. */
export interface Agent {
  /**
   * Never throws: exactly one "settled" follows, also when the run cannot start.
   * A host that can do so shows the user `caption` in place of the prompt.
   */
  send(prompt: string, caption?: string): void;
  /** Ends the run that is under way before its next request. Without it, bounds hold only between runs. */
  stop?(): void;
  /** True during a run, and while anything else keeps a prompt from starting one. */
  isBusy(): boolean;
  subscribe(listener: (event: AgentEvent) => void): void;
}
