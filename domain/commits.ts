import { oneLine } from "./text/plain-text.ts";

export interface Commit {
  readonly hash: string;
  readonly subject: string;
  readonly author: string;
  /** When it was committed, in milliseconds since the epoch. */
  readonly at: number;
  readonly parents: readonly string[];
}

export const commitsPerPage = 20;
export const maxSelectedCommits = 20;

export interface CommitPage {
  readonly commits: readonly Commit[];
  readonly hasMore: boolean;
  /** More commits may yet come. */
  readonly isSearching: boolean;
  readonly problem?: string;
}

/** The numbered block that a prompt gets. */
export function describeCommits(commits: readonly Commit[], dateOf: (at: number) => string): string {
  return commits
    .map(({ hash, subject, author, at }, index) =>
      [
        `${index + 1}. ${oneLine(subject) || "(no subject)"}`,
        `   commit ${hash}`,
        `   by ${oneLine(author)} on ${dateOf(at)}`,
      ].join("\n"),
    )
    .join("\n");
}
