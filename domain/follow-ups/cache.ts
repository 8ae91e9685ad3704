import { inputTokens, type RequestUsage, type Usage } from "../turns/usage.ts";

const lowHitRate = 0.5;

function hitRate(usage: Usage): number {
  return inputTokens(usage) === 0 ? 0 : usage.cacheRead / inputTokens(usage);
}

function percent(usage: Usage): string {
  return `${Math.round(100 * hitRate(usage))}%`;
}

export function cacheWarning(usage: Usage): string | undefined {
  if (hitRate(usage) >= lowHitRate) return undefined;
  const finding =
    usage.cacheRead === 0 ? "The provider reported no cacheRead" : `The cache hit rate was ${percent(usage)}`;
  return `${finding} for this follow-up, so each turn may cost its full input. See /autoprompt doctor.`;
}

export interface CacheStats {
  readonly requests: number;
  readonly total: Usage;
  readonly last?: RequestUsage;
}

export function doctorReport({ requests, total, last }: CacheStats, sessionId: string): string {
  const lines = [`sessionId: ${sessionId}`, `currentCacheKey: ${last ? `${last.model}:${sessionId}` : "none"}`];
  if (!last) return [...lines, "lastRawUsage: none, as no request has been counted yet"].join("\n");
  const { usage } = last;
  lines.push(
    `lastRawUsage: ${JSON.stringify(usage)}`,
    `cacheRead: ${usage.cacheRead}`,
    `cacheWrite: ${usage.cacheWrite}`,
    `totalInputTokens: ${inputTokens(usage)}`,
    `cacheHitRate: ${percent(usage)} (${percent(total)} over all ${requests} counted)`,
  );
  if (usage.cacheRead === 0) {
    lines.push(
      "cacheRead=0 can mean:",
      "- This was the first request of the session, or the first after a compaction or a change of model.",
      "- The cache expired during a pause, or the prompt is shorter than the provider's minimum for caching.",
      "- The provider has no prompt cache, or does not report it.",
      "- Another extension changes the system prompt or the tools between requests.",
    );
  }
  return lines.join("\n");
}
