import type { Refusal } from "../refusal.ts";
import type { Usage } from "./usage.ts";

interface Replied {
  /** The run's final text as the model wrote it, before any block was hidden. */
  readonly reply: string;
  /** A message that the user queues joins the run and is answered too. Then `reply` is these answers, joined. */
  readonly answers?: readonly string[];
}

/** How a run settled, after all of its retries and compactions. */
export type RunOutcome =
  | ({ readonly kind: "completed" | "aborted" } & Replied)
  | ({ readonly kind: "failed"; readonly reason: string } & Replied)
  | { readonly kind: "never-started"; readonly reason: string };

/** A tool call, with what the model was told of it. */
export interface EndedCall {
  readonly tool: string;
  readonly input: unknown;
  readonly result: string;
  /** A gate other than ours kept it from running. */
  readonly wasDenied?: boolean;
}

export type SettledRun = RunOutcome & {
  readonly milliseconds: number;
  readonly usage: Usage;
  /** Why we ourselves ended it early. */
  readonly stoppedFor?: string;
};

/** What became of a request for a turn. Nothing was sent if it was refused or withdrawn. */
export type TurnResult = SettledRun | Refusal | { readonly kind: "withdrawn" };

export function isSettled(result: TurnResult): result is SettledRun {
  return "usage" in result;
}

export function answersOf(result: TurnResult): readonly string[] {
  return "reply" in result ? (result.answers ?? [result.reply]) : [];
}

/** Who may send to the agent, strongest first. */
export const turnOwners = ["user", "chain", "proposal", "plan write", "build", "follow-up"] as const;
export type TurnOwner = (typeof turnOwners)[number];
