import * as v from "valibot";
import { charge, countTurn, emptyLedger, type Ledger } from "./ledger.ts";

const paid = { tokens: v.optional(v.number()), cost: v.optional(v.number()), milliseconds: v.optional(v.number()) };

/** The ledger of the follow-ups. Up to 0.2.0, a turn's spending came with the turn, and builds wrote here too. */
export const loopEventSchema = v.variant("kind", [
  v.object({ kind: v.literal("user spoke") }),
  v.object({ kind: v.picklist(["spent", "opening turn"]), ...paid, requests: v.optional(v.number()) }),
  v.object({ kind: v.literal("automatic turn"), ...paid, madeProgress: v.boolean() }),
]);
export type LoopEvent = v.InferOutput<typeof loopEventSchema>;

export function evolveLoop(ledger: Ledger, event: LoopEvent): Ledger {
  if (event.kind === "user spoke") return emptyLedger;
  const charged = charge(ledger, event);
  if (event.kind !== "automatic turn") return charged;
  return { ...countTurn(charged, { madeProgress: event.madeProgress, isFree: false }), stepRequests: 0 };
}
