import { type Commit, type CommitPage, commitsPerPage } from "../../domain/commits.ts";
import { fold } from "../../domain/text/plain-text.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { CommitPages } from "../../ports/ui.ts";

/** Each read skips what is loaded, so reads grow to keep the total linear; the cap keeps typing smooth. */
const largestRead = 8000;

/** The history below one commit, loaded as far as the pages and the filter need, and one page ahead. */
export class CommitLog implements CommitPages {
  private readonly loaded: { readonly commit: Commit; searchText?: string }[] = [];
  private isWhole = false;
  private loading: Promise<void> | undefined;
  private search = { filter: "", scanned: 0, matches: [] as Commit[] };
  private latestRequest = 0;

  constructor(private readonly history: GitHistory) {}

  async page(filter: string, index: number): Promise<CommitPage | undefined> {
    const request = ++this.latestRequest;
    if (filter !== this.search.filter) this.search = { filter, scanned: 0, matches: [] };
    const end = (index + 1) * commitsPerPage;
    while (this.scan(end + 1) <= end && !this.isWhole) {
      await this.loadMore();
      if (request !== this.latestRequest) return undefined;
    }
    // A failure here shows when that page is asked for.
    if (!this.isWhole && this.loaded.length <= end + commitsPerPage) this.loadMore().catch(() => undefined);
    const { matches } = this.search;
    return { commits: matches.slice(end - commitsPerPage, end), hasMore: matches.length > end };
  }

  /** Ends a search that is under way. */
  close(): void {
    this.latestRequest++;
  }

  /** Looks through what is loaded for up to this many matches, and returns how many there are. */
  private scan(wanted: number): number {
    const { search } = this;
    const words = fold(search.filter).split(" ").filter(Boolean);
    for (
      let entry = this.loaded[search.scanned];
      entry && search.matches.length < wanted;
      entry = this.loaded[++search.scanned]
    ) {
      const { commit } = entry;
      const text = words.length > 0 ? (entry.searchText ?? fold(`${commit.subject} ${commit.author}`)) : undefined;
      entry.searchText ??= text;
      if (words.every((word) => text?.includes(word) || commit.hash.startsWith(word))) search.matches.push(commit);
    }
    return search.matches.length;
  }

  private loadMore(): Promise<void> {
    const skip = this.loaded.length;
    const count = Math.min(Math.max(2 * commitsPerPage + 1, 2 * skip), largestRead);
    // From the first commit's hash, so that a new commit does not shift the pages.
    this.loading ??= this.history
      .commits({ from: this.loaded[0]?.commit.hash, skip, count })
      .then((commits) => {
        for (const commit of commits) this.loaded.push({ commit });
        this.isWhole = commits.length < count;
      })
      .finally(() => {
        this.loading = undefined;
      });
    return this.loading;
  }
}
