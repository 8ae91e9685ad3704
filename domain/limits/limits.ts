import * as v from "valibot";

const turnsShape = "a whole number, 0 or more";
const costShape = "a number of dollars, 0 or more";

export const limitEntries = {
  maxTurns: v.pipe(v.number(turnsShape), v.integer(turnsShape), v.minValue(0, turnsShape)),
  maxCost: v.nullable(v.pipe(v.number(costShape), v.minValue(0, costShape))),
};

export interface Limits {
  readonly maxTurns: number;
  readonly maxCost?: number | null;
}

export const defaultLimits: Limits = { maxTurns: 10 };
