import * as v from "valibot";
import type { Limits } from "../limits/limits.ts";
import { counted } from "../text/plain-text.ts";
import { formatCost, formatSpending } from "../turns/usage.ts";

export const loopEventSchema = v.variant("kind", [
  v.object({ kind: v.literal("user spoke") }),
  // A turn of which only the cost counts: a build's first, or a repair for its check.
  v.object({ kind: v.literal("opening turn"), tokens: v.number(), cost: v.number() }),
  v.object({
    kind: v.literal("automatic turn"),
    tokens: v.number(),
    cost: v.number(),
    madeProgress: v.boolean(),
    /** Free of `maxTurns`, as a turn that closes one of a plan's original steps is. */
    isFree: v.boolean(),
  }),
]);
export type LoopEvent = v.InferOutput<typeof loopEventSchema>;

/** Since the user last spoke. */
export interface Spent {
  readonly turns: number;
  readonly countedTurns: number;
  readonly turnsWithoutProgress: number;
  readonly tokens: number;
  readonly cost: number;
}

export const nothingSpent: Spent = { turns: 0, countedTurns: 0, turnsWithoutProgress: 0, tokens: 0, cost: 0 };
const maxTurnsWithoutProgress = 3;

export function evolveSpent(spent: Spent, event: LoopEvent): Spent {
  if (event.kind === "user spoke") return nothingSpent;
  const paid = { ...spent, tokens: spent.tokens + event.tokens, cost: spent.cost + event.cost };
  if (event.kind === "opening turn") return paid;
  return {
    ...paid,
    turns: spent.turns + 1,
    countedTurns: spent.countedTurns + (event.isFree ? 0 : 1),
    turnsWithoutProgress: event.madeProgress ? 0 : spent.turnsWithoutProgress + 1,
  };
}

export const agentHasAsked = "the agent asked you something";

/** Why the next turn must not start by itself. */
export function reasonToPause(spent: Spent, limits: Limits, agentAsked: boolean): string | undefined {
  const { maxTurns } = limits;
  if (agentAsked) return agentHasAsked;
  if (spent.countedTurns >= maxTurns) {
    return `the limit of ${counted(maxTurns, "automatic turn")} (maxTurns) is reached`;
  }
  const isStuck = spent.turnsWithoutProgress >= maxTurnsWithoutProgress;
  return (
    reasonOfCost(spent, limits) ?? (isStuck ? `${maxTurnsWithoutProgress} turns in a row made no progress` : undefined)
  );
}

export function reasonOfCost({ cost }: Spent, { maxCost }: Limits): string | undefined {
  const isReached = typeof maxCost === "number" && cost >= maxCost;
  return isReached ? `the limit of ${formatCost(maxCost)} (maxCost) is reached` : undefined;
}

export function describeSpent(spent: Spent): string {
  return `${counted(spent.turns, "automatic turn")}, ${formatSpending(spent)}`;
}
