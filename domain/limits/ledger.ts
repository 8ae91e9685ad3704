import * as v from "valibot";
import { counted } from "../text/plain-text.ts";
import { formatDuration } from "../text/time.ts";
import { formatCost, formatSpending, totalTokens, type Usage } from "../turns/usage.ts";
import type { Limits } from "./limits.ts";

export const spentSchema = v.object({
  requests: v.number(),
  tokens: v.number(),
  /** In dollars. */
  cost: v.number(),
  milliseconds: v.number(),
});
export type Spent = v.InferOutput<typeof spentSchema>;

export const nothingSpent: Spent = { requests: 0, tokens: 0, cost: 0, milliseconds: 0 };

export function spentOn(usage: Usage, requests: number): Spent {
  return { requests, tokens: totalTokens(usage), cost: usage.cost, milliseconds: 0 };
}

export function addSpent(spent: Spent, more: Partial<Spent>): Spent {
  return {
    requests: spent.requests + (more.requests ?? 0),
    tokens: spent.tokens + (more.tokens ?? 0),
    cost: spent.cost + (more.cost ?? 0),
    milliseconds: spent.milliseconds + (more.milliseconds ?? 0),
  };
}

export function describeSpent(spent: Spent): string {
  return `${formatDuration(spent.milliseconds)}, ${counted(spent.requests, "request")}, ${formatSpending(spent)}`;
}

/** What a job, or the loop of follow-ups, has used since the user last spoke. The bounds apply to this. */
export interface Ledger {
  readonly spent: Spent;
  /** Since the current step began. Each follow-up is a step. */
  readonly stepRequests: number;
  /** Turns that began by themselves, and those of them that count toward `maxTurns`. */
  readonly turns: number;
  readonly countedTurns: number;
  readonly turnsWithoutProgress: number;
}

export const emptyLedger: Ledger = {
  spent: nothingSpent,
  stepRequests: 0,
  turns: 0,
  countedTurns: 0,
  turnsWithoutProgress: 0,
};

export function charge(ledger: Ledger, spent: Partial<Spent>): Ledger {
  return { ...ledger, spent: addSpent(ledger.spent, spent), stepRequests: ledger.stepRequests + (spent.requests ?? 0) };
}

/** A turn that closes one of a plan's own steps is free of `maxTurns`. */
export function countTurn(ledger: Ledger, turn: { readonly madeProgress: boolean; readonly isFree: boolean }): Ledger {
  return {
    ...ledger,
    turns: ledger.turns + 1,
    countedTurns: ledger.countedTurns + (turn.isFree ? 0 : 1),
    turnsWithoutProgress: turn.madeProgress ? 0 : ledger.turnsWithoutProgress + 1,
  };
}

const maxTurnsWithoutProgress = 3;

export const agentHasAsked = "the agent asked you something";

/** Why no further request may be sent. */
export function boundReached({ spent, stepRequests }: Ledger, limits: Limits): string | undefined {
  const bounds = [
    ["maxCost", spent.cost, formatCost],
    ["maxTokens", spent.tokens, (limit: number) => counted(limit, "token")],
    ["maxMinutes", spent.milliseconds / 60_000, (limit: number) => counted(limit, "minute")],
    ["maxRequests", stepRequests, (limit: number) => `${counted(limit, "request")} in one step`],
  ] as const;
  for (const [name, used, format] of bounds) {
    const limit = limits[name];
    if (typeof limit === "number" && used >= limit) return `the limit of ${format(limit)} (${name}) is reached`;
  }
  return undefined;
}

/** Why no further turn may begin by itself. */
export function turnsUsedUp(ledger: Ledger, { maxTurns }: Limits): string | undefined {
  if (ledger.countedTurns >= maxTurns) {
    return `the limit of ${counted(maxTurns, "automatic turn")} (maxTurns) is reached`;
  }
  const isStuck = ledger.turnsWithoutProgress >= maxTurnsWithoutProgress;
  return isStuck ? `${maxTurnsWithoutProgress} turns in a row made no progress` : undefined;
}
