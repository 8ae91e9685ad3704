import type { Terms } from "../../domain/gate/call.ts";
import type { Spent } from "../../domain/limits/ledger.ts";
import type { Refusal } from "../../domain/refusal.ts";
import type { EndedCall, SettledRun, TurnOwner, TurnResult } from "../../domain/turns/run.ts";
import type { Usage } from "../../domain/turns/usage.ts";
import type { Cancel } from "../../ports/clock.ts";

/** Called when the turn has come, and again if another run got in first, so that it always sees fresh facts. */
export type Prepare = () => Promise<string | Refusal>;

/** Follows one run from request to request. */
export interface Watcher {
  started?(): void;
  spent(spent: Spent): void;
  /** Asked before each further request, with the calls of the last reply. */
  reasonToStop?(calls: readonly EndedCall[]): string | undefined;
}

export interface RunOptions {
  readonly watcher?: Watcher;
  /** The prompt holds the user's own words, such as answers from a dialog, so the run counts as typed. */
  readonly asUser?: boolean;
  readonly terms?: Terms;
  /** One line to show in place of the prompt, where the host can, for a prompt that is ours and not the user's. */
  readonly caption?: string;
  /** Done just before the run. What it returns is done when the run has settled. */
  readonly setUp?: () => Promise<() => Promise<void>>;
}

/** What the holder of a claim can do. */
export interface Turn {
  send(prepare: Prepare, options?: RunOptions): Promise<TurnResult>;
  /** Lets the user send the prompt: `offer` shows it, and the user's next message is taken to be it. */
  handToUser(
    prepare: Prepare,
    offer: (prompt: string, onDeclined: () => void) => Cancel,
    options?: RunOptions,
  ): Promise<TurnResult>;
  /** Waits for the turn without using it. False if the claim was withdrawn. */
  ready(): Promise<boolean>;
  isWithdrawn(): boolean;
  /** Calls the listener when the claim is withdrawn, at once if it has been. */
  onWithdrawn(listener: () => void): Cancel;
  /** Once the claim ends, weaker owners may act on this run: by default, the one that it sent last. */
  passOn(run?: Run): void;
}

export interface Run {
  /** "typed" by the user, begun by something "other" than us, or sent for an owner. */
  readonly by: "typed" | "other" | TurnOwner;
  /** Of a run that we did not send. */
  readonly prompt?: string;
  readonly startedAt: number;
  terms: Terms;
  watcher?: Watcher;
  usage: Usage;
  requests: number;
  /** Of the last reply that called a tool. */
  lastCalls: readonly EndedCall[];
  /** A further request is about to be sent. */
  isBetweenRequests?: boolean;
  stoppedFor?: string;
  result?: SettledRun;
}

export type EndedRun = Run & { readonly result: SettledRun };
