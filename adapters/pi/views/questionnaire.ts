import { matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import type { Item, Tier } from "../../../domain/proposals/proposal.ts";
import type { Offered } from "../../../domain/proposals/state.ts";
import { type ChosenItem, proposalTitle, tierName } from "../../../domain/proposals/wording.ts";
import { lines } from "../../../domain/text/joined.ts";
import { oneLine } from "../../../domain/text/plain-text.ts";
import { CursorList } from "./cursor-list.ts";
import { type ListLayout, ListView } from "./list-view.ts";
import { NoteInput } from "./note-input.ts";
import { type TextPane, textPane } from "./text-pane.ts";
import { cut, type Meaning, type Screen } from "./view.ts";

/** A tier's own row has no item. */
interface Row {
  readonly tier: Tier;
  readonly item?: Item;
}

interface Editing {
  readonly item: Item;
  readonly input: NoteInput;
}

const visibleRows = 12;
const maxDetailRows = 8;

/** Picks items of a proposal, each with an optional note. */
export class Questionnaire extends ListView<Row, readonly ChosenItem[]> {
  private readonly all: readonly ChosenItem[];
  private readonly chosen = new Set<Item>();
  private readonly notes = new Map<Item, string>();
  private editing: Editing | undefined;
  private detail: { readonly text: string; readonly pane: TextPane } | undefined;

  constructor(
    screen: Screen<readonly ChosenItem[]>,
    private readonly offered: Offered,
  ) {
    super(screen, new CursorList({ hasPinnedRow: true }));
    const { tiers } = offered.proposal;
    this.all = tiers.flatMap((tier) => tier.items.map((item) => ({ tier, item })));
    this.list.setItems(tiers.flatMap((tier) => [{ tier }, ...tier.items.map((item) => ({ tier, item }))]));
  }

  override onKey(key: string): void {
    if (this.editing) this.editNote(key, this.editing);
    else if (!this.detail?.pane.onPageKey(key)) super.onKey(key);
  }

  meaningOf(text: string): Meaning {
    if (this.editing) return "text";
    return [" ", "a", "e"].includes(text) ? "hotkey" : "nothing";
  }

  override onClick(column: number, row: number): void {
    if (!this.editing) super.onClick(column, row);
  }

  protected layout(width: number): ListLayout<Row> {
    const { theme, markers } = this.screen;
    const { summary } = this.offered.proposal;
    return {
      header: [
        this.title(proposalTitle(this.offered, markers)),
        ...(summary ? [theme.fg("muted", ` ${oneLine(summary)}`)] : []),
      ],
      row: (row, isCurrent) => this.row(row, isCurrent, width - 2),
      empty: "Nothing to do",
      maxRows: visibleRows,
      pinned: { label: `Confirm (${this.chosen.size}/${this.all.length})`, isEnabled: this.chosen.size > 0 },
      below: (height) =>
        this.editing ? this.editing.input.render(width) : this.details(width, Math.min(height, maxDetailRows)),
      hints: this.hints(),
    };
  }

  protected activate(): void {
    const row = this.list.current;
    if (row) this.toggle(row.item ? [row.item] : row.tier.items);
    else if (this.chosen.size === 0) this.problem = "Choose at least one item, or withdraw with Esc.";
    else this.screen.close(this.choices());
  }

  protected onOtherKey(key: string): void {
    const item = this.list.current?.item;
    if (matchesKey(key, "space") && this.list.current) this.activate();
    else if (matchesKey(key, "a") || matchesKey(key, "ctrl+a")) this.chooseAll();
    else if (matchesKey(key, "ctrl+u")) this.chosen.clear();
    else if (matchesKey(key, "e") && item) this.editing = { item, input: new NoteInput(this.notes.get(item) ?? "") };
  }

  private hints(): string[] {
    const { enter } = this.screen.markers;
    if (this.editing) return [`${enter} save note`, "esc cancel"];
    if (this.list.isOnPinnedRow) return [`${enter} confirm`, "esc withdraw"];
    const scrolling = this.detail?.pane.pageHint;
    return [
      `space/${enter} toggle`,
      "a all",
      ...(this.list.current?.item ? ["e note"] : []),
      "esc withdraw",
      "ctrl+u clear",
      ...(scrolling ? [scrolling] : []),
    ];
  }

  private choices(): ChosenItem[] {
    return this.all
      .filter(({ item }) => this.chosen.has(item))
      .map((choice) => ({ ...choice, note: this.notes.get(choice.item) }));
  }

  private chooseAll(): void {
    for (const { item } of this.all) this.chosen.add(item);
  }

  private toggle(items: readonly Item[]): void {
    const isAll = items.every((item) => this.chosen.has(item));
    for (const item of items) this.chosen[isAll ? "delete" : "add"](item);
  }

  private editNote(key: string, { item, input }: Editing): void {
    const ending = input.onKey(key);
    if (ending === "saved") this.notes.set(item, input.text);
    if (ending === "saved" && input.text !== "") this.chosen.add(item);
    if (ending) this.editing = undefined;
  }

  private row({ tier, item }: Row, isCurrent: boolean, width: number): string {
    const { theme, markers } = this.screen;
    const items = item ? [item] : tier.items;
    const count = items.filter((candidate) => this.chosen.has(candidate)).length;
    const mark =
      count === 0
        ? theme.fg("dim", markers.unchosen)
        : theme.fg("success", count < items.length ? markers.partial : markers.completed);
    const note = item && this.notes.get(item);
    const noted = note ? ` ${markers.note} ${oneLine(note)}` : "";
    const tail = item ? noted : ` (${count}/${items.length})`;
    // A long title gives way to the count, or to the start of the note.
    const name = cut(
      oneLine(item?.title ?? tierName(tier, markers)),
      width - 4 - Math.min(visibleWidth(tail), Math.floor(width / 2)),
      markers,
    );
    const styled = theme.fg(isCurrent ? "accent" : "text", name) + theme.fg("muted", tail);
    return item ? `  ${mark} ${styled}` : `[${mark}] ${theme.bold(styled)}`;
  }

  /** All that would be sent for the item under the cursor, and that its row may not show. */
  private details(width: number, height: number): readonly string[] {
    const item = this.list.current?.item;
    const note = item && this.notes.get(item);
    const isCut = Boolean(note) || visibleWidth(item?.title ?? "") > width - 6;
    const text = lines(isCut && item?.title, item?.detail, note && `Note: ${note}`);
    if (this.detail?.text !== text) this.detail = { text, pane: textPane(text, this.screen.theme) };
    return this.detail.pane.render(width, height);
  }
}
