import { messageOf } from "../../domain/refusal.ts";
import type { GitHistory } from "../../ports/git.ts";

/** nodegit saves starting a process, but takes twice as long for each commit. */
const mostCommitsFromNodegit = 500;

/** Asks the git command whatever nodegit cannot answer, or would answer more slowly. */
export function withFallback(nodegit: GitHistory, command: GitHistory): GitHistory {
  const ask = <Value>(question: (history: GitHistory) => Promise<Value>): Promise<Value> =>
    question(nodegit).catch(() => question(command));
  const withoutNodegit = async (error: unknown): Promise<string> =>
    `${await command.describe()}, because nodegit cannot be used: ${messageOf(error).split("\n")[0]}`;
  return {
    branch: () => ask((history) => history.branch()),
    commits: (range) =>
      range.count <= mostCommitsFromNodegit
        ? ask((history) => history.commits(range))
        : command.commits(range).catch((error: unknown) => nodegit.commits(range).catch(() => Promise.reject(error))),
    remoteUrl: () => ask((history) => history.remoteUrl()),
    describe: () => nodegit.describe().catch(withoutNodegit),
  };
}
