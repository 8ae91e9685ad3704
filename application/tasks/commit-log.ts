import { type Commit, type CommitPage, commitsPerPage } from "../../domain/commits.ts";
import { messageOf } from "../../domain/refusal.ts";
import { fold } from "../../domain/text/plain-text.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { CommitPages } from "../../ports/ui.ts";

/** Reads grow as a search goes deeper. The cap keeps typing smooth. */
const largestRead = 8000;
/** Reading ahead waits until the page is on screen. */
const readAheadMs = 20;

interface Entry {
  readonly commit: Commit;
  searchText?: string;
}

/** The history below HEAD, loaded as far as the pages and the filter need, and one page ahead. */
export class CommitLog implements CommitPages {
  private readonly loaded: Entry[] = [];
  private readonly hashes = new Set<string>();
  /** The parents that are not loaded yet, from which the next read goes on. Undefined before the first. */
  private frontier: Set<string> | undefined;
  private loading: Promise<void> | undefined;
  private search = { filter: "", scanned: 0, matches: [] as Commit[] };

  constructor(
    private readonly history: GitHistory,
    private readonly clock: Clock,
  ) {}

  async latest(): Promise<Commit | undefined> {
    if (!this.frontier) await this.loadMore();
    return this.loaded[0]?.commit;
  }

  watch(filter: string, index: number, show: (page: CommitPage) => void): Cancel {
    if (filter !== this.search.filter) this.search = { filter, scanned: 0, matches: [] };
    const end = (index + 1) * commitsPerPage;
    let isWatched = true;
    let cancelReadAhead: Cancel | undefined;
    const update = (problem?: string): void => {
      if (!isWatched) return;
      const matches = this.scan(end + 1);
      const canLoad = !this.isComplete && problem === undefined;
      const isSearching = canLoad && matches.length <= end;
      if (isSearching) this.loadMore().then(afterRead, (error: unknown) => update(messageOf(error)));
      show({ commits: matches.slice(end - commitsPerPage, end), hasMore: matches.length > end, isSearching, problem });
      if (canLoad && !isSearching && this.loaded.length <= end + commitsPerPage) {
        cancelReadAhead = this.clock.after(readAheadMs, () => this.readAhead());
      }
    };
    const afterRead = (): void => {
      // A search has git read on while we look through what it gave.
      if (isWatched && filter !== "") this.readAhead();
      update();
    };
    update();
    return () => {
      isWatched = false;
      cancelReadAhead?.();
    };
  }

  private get isComplete(): boolean {
    return this.frontier?.size === 0;
  }

  /** A failure here shows when those commits are needed. */
  private readAhead(): void {
    if (!this.isComplete) this.loadMore().catch(() => undefined);
  }

  /** Looks through what is loaded until there are this many matches. */
  private scan(wanted: number): readonly Commit[] {
    const { search } = this;
    const words = fold(search.filter).split(" ").filter(Boolean);
    while (search.matches.length < wanted) {
      const entry = this.loaded[search.scanned];
      if (!entry) break;
      search.scanned++;
      if (words.every((word) => holds(entry, word))) search.matches.push(entry.commit);
    }
    return search.matches;
  }

  private loadMore(): Promise<void> {
    const count = Math.min(Math.max(2 * commitsPerPage + 1, 2 * this.loaded.length), largestRead);
    this.loading ??= this.history
      .commits({ from: this.frontier && [...this.frontier], count })
      .then((commits) => this.add(commits, commits.length < count))
      .finally(() => {
        this.loading = undefined;
      });
    return this.loading;
  }

  private add(commits: readonly Commit[], isEnd: boolean): void {
    const frontier = this.frontier ?? new Set();
    // A commit whose clock was wrong can be reached twice.
    for (const commit of commits.filter(({ hash }) => !this.hashes.has(hash))) {
      this.loaded.push({ commit });
      this.hashes.add(commit.hash);
      frontier.delete(commit.hash);
      for (const parent of commit.parents) if (!this.hashes.has(parent)) frontier.add(parent);
    }
    this.frontier = isEnd ? new Set() : frontier;
  }
}

function holds(entry: Entry, word: string): boolean {
  const { subject, author, hash } = entry.commit;
  // Without spaces, as Space selects and cannot be typed.
  entry.searchText ??= fold(`${subject} ${author}`).replaceAll(" ", "");
  return entry.searchText.includes(word) || hash.startsWith(word);
}
