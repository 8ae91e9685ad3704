import { counted } from "../text/plain-text.ts";

/** Of one request. `input` leaves out the tokens read from and written to the cache. */
export interface Usage {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  /** In dollars. */
  readonly cost: number;
}

export interface RequestUsage {
  readonly model: string;
  readonly usage: Usage;
}

export const noUsage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cost: a.cost + b.cost,
  };
}

export function inputTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}

export function totalTokens(usage: Usage): number {
  return inputTokens(usage) + usage.output;
}

export function formatCost(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 3 : 2)}`;
}

export function formatSpending({ tokens, cost }: { readonly tokens: number; readonly cost: number }): string {
  return `${counted(tokens, "token")}, ${formatCost(cost)}`;
}
