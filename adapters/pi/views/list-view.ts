import { CURSOR_MARKER } from "@mariozechner/pi-tui";
import { oneLine } from "../../../domain/text/plain-text.ts";
import type { CursorList, ListRow } from "./cursor-list.ts";
import { isKey } from "./keys.ts";
import { cut, framed, hintLine, type Screen, type View } from "./view.ts";

export const minListRows = 3;

/** What a list view shows at one width. */
export interface ListLayout<Item> {
  readonly header: readonly string[];
  /** Without the cursor's gutter, unless `drawsCursor`. */
  row(item: Item, isCurrent: boolean): string;
  readonly drawsCursor?: boolean;
  /** In place of the rows when there are none. */
  readonly empty: string;
  readonly maxRows?: number;
  readonly pinned?: { readonly label: string; readonly isEnabled: boolean };
  /** Lines below the list. They may take up to `height`, and the list gets the rest. */
  below?(height: number): readonly string[];
  readonly hints: readonly string[];
}

/** The frame, the cursor and the mouse that all list views share. */
export abstract class ListView<Item, Result> implements View {
  /** Shown in place of the hints until the next key. */
  protected problem: string | undefined;
  /** For each line of the last render, the list index that a click on it goes to. */
  private clickTargets = new Map<number, number>();

  constructor(
    protected readonly screen: Screen<Result>,
    protected readonly list: CursorList<Item>,
  ) {}

  protected abstract layout(width: number): ListLayout<Item>;
  /** Enter, or a click in that column, on the row under the cursor. */
  protected abstract activate(clickedColumn?: number): void;
  /** Any key but Esc, Enter and those that move the cursor. */
  protected abstract onOtherKey(key: string): void;

  onKey(key: string): void {
    this.problem = undefined;
    if (isKey(key, "escape")) this.screen.close();
    else if (isKey(key, "enter")) this.activate();
    else if (!this.list.onKey(key)) this.onOtherKey(key);
  }

  onWheel(distance: number): void {
    this.list.moveBy(Math.sign(distance));
  }

  onClick(column: number, row: number): void {
    const index = this.clickTargets.get(row);
    if (index === undefined) return;
    this.problem = undefined;
    this.list.moveTo(index);
    this.activate(column);
  }

  render(width: number, height: number): readonly string[] {
    const { theme, markers } = this.screen;
    return framed(this.screen, width, height, (frameRoom, top) => {
      const layout = this.layout(width);
      const { header, empty, maxRows = frameRoom, pinned, below, hints } = layout;
      const room = frameRoom - header.length - (pinned ? 1 : 0) - 1;
      const extra = below?.(room - Math.min(minListRows, Math.max(1, this.list.rowCount), room)) ?? [];
      const rows = this.list.visibleRows(Math.min(maxRows, room - extra.length));
      const lines = rows.length > 0 ? rows.map((row) => this.line(row, layout)) : [theme.fg("muted", `  ${empty}`)];

      const firstRow = top + header.length;
      this.clickTargets = new Map(rows.flatMap((row, at) => ("index" in row ? [[firstRow + at, row.index]] : [])));
      if (pinned) {
        this.clickTargets.set(firstRow + lines.length, this.list.pinnedIndex);
        lines.push(this.gutter(this.list.isOnPinnedRow) + theme.fg(pinned.isEnabled ? "success" : "dim", pinned.label));
      }
      const footer = this.problem
        ? theme.fg("warning", ` ${oneLine(this.problem)}`)
        : hintLine(this.screen, hints, width);
      // The header again, now that the list knows its position.
      return [...this.layout(width).header, ...lines, ...extra, footer].map((line) => cut(line, width, markers));
    });
  }

  /** The title, or the filter while there is one, and the position in a list that scrolls. */
  protected title(title: string, filter?: string): string {
    const { theme } = this.screen;
    const text = filter ? `${theme.fg("muted", "Filter:")} ${filter}` : theme.bold(theme.fg("accent", oneLine(title)));
    // An input method opens its window at the cursor.
    const cursor = filter === undefined ? "" : CURSOR_MARKER;
    return ` ${text}${cursor} ${theme.fg("dim", this.list.position)}`;
  }

  private line(entry: ListRow<Item>, { row, drawsCursor }: ListLayout<Item>): string {
    const { theme } = this.screen;
    if ("heading" in entry) return theme.bold(theme.fg("muted", ` ${oneLine(entry.heading)}`));
    const isCurrent = this.list.isOn(entry.index);
    return (drawsCursor ? "" : this.gutter(isCurrent)) + row(entry.item, isCurrent);
  }

  private gutter(isCurrent: boolean): string {
    return isCurrent ? this.screen.theme.fg("accent", `${this.screen.markers.cursor} `) : "  ";
  }
}
