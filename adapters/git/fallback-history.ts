import { messageOf } from "../../domain/refusal.ts";
import type { GitHistory } from "../../ports/git.ts";

/** nodegit saves starting a process, but takes twice as long for each commit. */
const mostCommitsFromNodegit = 500;

/** The usual case, and no fault. Its message says how to add nodegit. */
export class NodegitNotAdded extends Error {}

/** Asks the git command whatever nodegit cannot answer, or would answer more slowly. */
export function withFallback(nodegit: GitHistory, command: GitHistory): GitHistory {
  const ask = <Value>(question: (history: GitHistory) => Promise<Value>): Promise<Value> =>
    question(nodegit).catch(() => question(command));
  const withoutNodegit = async (error: unknown): Promise<string> => {
    const lead = error instanceof NodegitNotAdded ? "." : ", because nodegit cannot be used:";
    return `${await command.describe()}${lead} ${messageOf(error).split("\n")[0]}`;
  };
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
