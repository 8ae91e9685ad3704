import type { GitHistory } from "../../ports/git.ts";

/** Asks `second` whatever `first` cannot answer. */
export function withFallback(first: GitHistory, second: GitHistory): GitHistory {
  const ask = <Value>(question: (history: GitHistory) => Promise<Value>): Promise<Value> =>
    question(first).catch(() => question(second));
  return {
    branch: () => ask((history) => history.branch()),
    lastCommit: () => ask((history) => history.lastCommit()),
    remoteUrl: () => ask((history) => history.remoteUrl()),
  };
}
