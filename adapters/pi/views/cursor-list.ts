import { isKey } from "./keys.ts";
import { clamp, Viewport } from "./viewport.ts";

export type ListRow<Item> = { readonly heading: string } | { readonly item: Item; readonly index: number };

/** Items under optional headings, with a cursor that the window follows. The view draws the rows. */
export class CursorList<Item> {
  private items: readonly Item[] = [];
  private rows: readonly ListRow<Item>[] = [];
  private cursor = 0;
  private readonly viewport = new Viewport();

  constructor(
    private readonly options: {
      readonly headingOf?: (item: Item) => string;
      /** One more stop for the cursor after the last item, which the view draws outside the window. */
      readonly hasPinnedRow?: boolean;
    },
  ) {}

  get current(): Item | undefined {
    return this.items[this.cursor];
  }

  get pinnedIndex(): number {
    return this.items.length;
  }

  get isOnPinnedRow(): boolean {
    return this.options.hasPinnedRow === true && this.cursor === this.pinnedIndex;
  }

  get rowCount(): number {
    return this.rows.length;
  }

  /** Such as "(3/40)", or nothing while every row shows. */
  get position(): string {
    return this.viewport.overflows ? `(${Math.min(this.cursor + 1, this.items.length)}/${this.items.length})` : "";
  }

  isOn(index: number): boolean {
    return index === this.cursor;
  }

  setItems(items: readonly Item[], cursor = 0): void {
    let previous: string | undefined;
    this.items = items;
    this.rows = items.flatMap((item, index) => {
      const heading = this.options.headingOf?.(item);
      const startsGroup = heading !== undefined && heading !== previous;
      previous = heading;
      return startsGroup ? [{ heading }, { item, index }] : [{ item, index }];
    });
    this.moveTo(cursor);
  }

  moveTo(index: number): void {
    this.cursor = clamp(index, 0, this.stops() - 1);
  }

  /** Stays among the items. */
  moveBy(distance: number): void {
    this.moveTo(Math.min(this.cursor + distance, this.items.length - 1));
  }

  /** Whether it was a movement key. Up and down wrap around. */
  onKey(key: string): boolean {
    const distance = this.viewport.distanceFor(key);
    if (distance === undefined) return false;
    if (isKey(key, "up", "down")) this.moveTo((this.cursor + distance + this.stops()) % this.stops());
    else this.moveBy(distance);
    return true;
  }

  visibleRows(height: number): readonly ListRow<Item>[] {
    const index = Math.min(this.cursor, this.items.length - 1);
    const row = this.rows.findIndex((candidate) => "index" in candidate && candidate.index === index);
    const above = this.rows[row - 1];
    return this.viewport.slice(this.rows, height, above && "heading" in above ? [row - 1, row] : [row]);
  }

  private stops(): number {
    return Math.max(1, this.items.length + (this.options.hasPinnedRow ? 1 : 0));
  }
}
