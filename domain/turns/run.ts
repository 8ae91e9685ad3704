import type { Refusal } from "../refusal.ts";

/** How a run settled, after all of its retries and compactions. */
export type RunOutcome =
  | { readonly kind: "completed" | "aborted"; readonly reply: string }
  | { readonly kind: "failed"; readonly reply: string; readonly reason: string }
  | { readonly kind: "never-started"; readonly reason: string };

/** What became of a request for a turn. Nothing was sent if it was refused or withdrawn. */
export type TurnResult = (RunOutcome & { readonly milliseconds: number }) | Refusal | { readonly kind: "withdrawn" };

/** Who may send to the agent, strongest first. */
export const turnOwners = ["user", "chain"] as const;
export type TurnOwner = (typeof turnOwners)[number];
