import { matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import { type Commit, maxSelectedCommits } from "../../../domain/commits.ts";
import { counted, excerpt } from "../../../domain/text/plain-text.ts";
import type { Cancel } from "../../../ports/clock.ts";
import type { CommitPages } from "../../../ports/ui.ts";
import { CursorList } from "./cursor-list.ts";
import { Filter } from "./filter.ts";
import { type ListLayout, ListView } from "./list-view.ts";
import { fit, type Screen } from "./view.ts";

const showsAuthorFrom = 60;

/** Picks commits, a page at a time. The choice is kept across pages and filters. */
export class CommitBrowser extends ListView<Commit, readonly Commit[]> {
  private readonly filter = new Filter();
  private readonly chosen = new Map<string, Commit>();
  private pageIndex = 0;
  private hasMore = false;
  private isLoading = false;
  private stopWatching: Cancel | undefined;

  constructor(
    screen: Screen<readonly Commit[]>,
    private readonly pages: CommitPages,
  ) {
    super(screen, new CursorList({ headingOf: ({ at }) => screen.clock.localTime(at).date, hasPinnedRow: true }));
    this.open(0);
  }

  dispose(): void {
    this.stopWatching?.();
  }

  protected layout(width: number): ListLayout<Commit> {
    const { theme, markers } = this.screen;
    const page = this.isLoading ? "searching" : `page ${this.pageIndex + 1}${this.hasMore ? "+" : ""}`;
    const count = counted(this.chosen.size, "commit");
    return {
      header: [`${this.title("Commits", this.filter.text).trimEnd()} ${theme.fg("dim", page)}`],
      row: (commit, isCurrent) => this.row(commit, isCurrent, width - 2),
      empty: this.isLoading ? `Searching${markers.ellipsis}` : "No commit matches",
      pinned: {
        label: width < 36 ? `do on ${count}` : `do on the commits (${count})`,
        isEnabled: this.chosen.size > 0,
      },
      hints: [
        this.list.isOnPinnedRow ? `${markers.enter} go on` : `space/${markers.enter} select`,
        `${markers.left}${markers.right} page`,
        "esc cancel",
        "type to filter",
      ],
    };
  }

  protected activate(): void {
    if (this.list.current) this.toggle(this.list.current);
    else if (this.chosen.size === 0) this.problem = "Select at least one commit.";
    else this.screen.close([...this.chosen.values()].sort((a, b) => b.at - a.at));
  }

  protected onOtherKey(key: string): void {
    if (matchesKey(key, "space")) this.toggle(this.list.current);
    else if (matchesKey(key, "right")) this.turnPage(1);
    else if (matchesKey(key, "left")) this.turnPage(-1);
    else if (this.filter.onKey(key)) this.open(0);
  }

  private toggle(commit: Commit | undefined): void {
    if (!commit || this.chosen.delete(commit.hash)) return;
    if (this.chosen.size < maxSelectedCommits) this.chosen.set(commit.hash, commit);
    else this.problem = `At most ${maxSelectedCommits} commits can be selected.`;
  }

  private turnPage(step: 1 | -1): void {
    if (step > 0 ? this.hasMore : this.pageIndex > 0) this.open(this.pageIndex + step);
  }

  private open(index: number): void {
    this.stopWatching?.();
    this.pageIndex = index;
    let isUpdate = false;
    this.stopWatching = this.pages.watch(this.filter.text, index, ({ commits, hasMore, isSearching, problem }) => {
      const { current } = this.list;
      this.hasMore = hasMore;
      this.isLoading = isSearching;
      this.problem = problem;
      this.list.setItems(commits, isUpdate && current ? commits.indexOf(current) : 0);
      if (isUpdate) this.screen.repaint();
    });
    isUpdate = true;
  }

  private row({ hash, subject, author }: Commit, isCurrent: boolean, width: number): string {
    const { theme, markers } = this.screen;
    const mark = this.chosen.has(hash) ? theme.fg("success", markers.completed) : theme.fg("dim", markers.unchosen);
    const shortHash = hash.slice(0, width < 30 ? 4 : 7);
    const by = width < showsAuthorFrom ? "" : ` ${fit(excerpt(author, 40), 16, markers)}`;
    const text = fit(
      excerpt(subject, 300) || "(no subject)",
      Math.min(72, width - shortHash.length - 3 - visibleWidth(by)),
      markers,
    );
    return `${mark} ${theme.fg("dim", shortHash)} ${theme.fg(isCurrent ? "accent" : "text", text)}${theme.fg("muted", by)}`;
  }
}
