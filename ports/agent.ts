import type { RunOutcome } from "../domain/turns/run.ts";

export type AgentEvent =
  /** A run began that did not come from `send`. */
  | { readonly kind: "started"; readonly by: "user" | "other" }
  /** Once per run, whoever began it. Retries and compactions are not ends. */
  | { readonly kind: "settled"; readonly outcome: RunOutcome }
  /** The user called off whatever was to come next, or left the conversation. */
  | { readonly kind: "interrupted" };

/** Only the turn coordinator uses this port. */
export interface Agent {
  /** Never throws: exactly one "settled" follows, also when the run cannot start. */
  send(prompt: string): void;
  /** True during a run, and while anything else keeps a prompt from starting one. */
  isBusy(): boolean;
  subscribe(listener: (event: AgentEvent) => void): void;
}
