import * as v from "valibot";

function amountOf(unit: string): v.GenericSchema<number> {
  const shape = `a number of ${unit}, 0 or more`;
  return v.pipe(v.number(shape), v.minValue(0, shape));
}

function countFrom(least: number): v.GenericSchema<number> {
  const shape = `a whole number, ${least} or more`;
  return v.pipe(v.number(shape), v.integer(shape), v.minValue(least, shape));
}

export const limitEntries = {
  maxTurns: countFrom(0),
  maxCost: v.nullable(amountOf("dollars")),
  maxTokens: v.nullable(amountOf("tokens")),
  maxMinutes: v.nullable(amountOf("minutes")),
  maxRequests: countFrom(1),
  maxRepeats: countFrom(1),
  maxWaitMinutes: amountOf("minutes"),
};

/** The bounds on work that goes on without the user. Null or absent is no bound. */
export interface Limits {
  readonly maxTurns: number;
  readonly maxCost?: number | null;
  readonly maxTokens?: number | null;
  readonly maxMinutes?: number | null;
  /** In one step. */
  readonly maxRequests: number;
  /** Requests in a row that only repeat earlier calls with the same results. */
  readonly maxRepeats: number;
  /** For a provider's usage limit to reset. The default depends on the mode. */
  readonly maxWaitMinutes?: number;
}

export const defaultLimits: Limits = { maxTurns: 10, maxRequests: 200, maxRepeats: 20 };

/** A script that calls Pi would rather fail than hang for hours. */
export function defaultWaitMinutes(hasUser: boolean): number {
  return hasUser ? 360 : 10;
}

/** A project may make a bound tighter, and never looser. */
export function lowered(own: Limits, project: Partial<Limits>): Limits {
  const tighter = Object.entries(project).filter(
    ([name, value]) => typeof value === "number" && value < (own[name as keyof Limits] ?? Number.POSITIVE_INFINITY),
  );
  return { ...own, ...Object.fromEntries(tighter) };
}
