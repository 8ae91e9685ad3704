import { messageOf } from "../../domain/refusal.ts";
import type { GitHistory } from "../../ports/git.ts";

/** Asks the git command whatever nodegit cannot answer. */
export function withFallback(nodegit: GitHistory, command: GitHistory): GitHistory {
  const ask = <Value>(question: (history: GitHistory) => Promise<Value>): Promise<Value> =>
    question(nodegit).catch(() => question(command));
  return {
    branch: () => ask((history) => history.branch()),
    commits: (range) => ask((history) => history.commits(range)),
    remoteUrl: () => ask((history) => history.remoteUrl()),
    describe: () =>
      nodegit
        .describe()
        .catch(
          async (error: unknown) =>
            `${await command.describe()}, because nodegit cannot be used: ${messageOf(error).split("\n")[0]}`,
        ),
  };
}
