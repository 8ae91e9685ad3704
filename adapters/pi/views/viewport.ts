import { matchesKey } from "@mariozechner/pi-tui";
import { isKey } from "./keys.ts";

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}

/** A window on more rows than fit. */
export class Viewport {
  private top = 0;
  private height = 1;
  private total = 0;

  /** The rows to draw. If `inView` is given, the window moves as little as it must to show those rows. */
  slice<Row>(rows: readonly Row[], height: number, inView: readonly number[] = []): readonly Row[] {
    this.height = Math.max(1, height);
    this.total = rows.length;
    for (const row of inView) this.top = clamp(this.top, row - this.height + 1, row);
    this.scroll(0);
    return rows.slice(this.top, this.top + this.height);
  }

  get overflows(): boolean {
    return this.total > this.height;
  }

  /** Such as "1-20 of 57". */
  get range(): string {
    return `${this.top + 1}-${Math.min(this.total, this.top + this.height)} of ${this.total}`;
  }

  scroll(distance: number): void {
    this.top = clamp(this.top + distance, 0, this.total - this.height);
  }

  distanceFor(key: string): number | undefined {
    return distanceFor(key, this.height);
  }
}

/** How far a movement key goes in a window of this height, or undefined for any other key. */
export function distanceFor(key: string, height: number): number | undefined {
  const page = Math.max(1, height - 1);
  if (isKey(key, "up")) return -1;
  if (isKey(key, "down")) return 1;
  if (isKey(key, "pageUp")) return -page;
  if (isKey(key, "pageDown")) return page;
  if (matchesKey(key, "home")) return Number.NEGATIVE_INFINITY;
  return matchesKey(key, "end") ? Number.POSITIVE_INFINITY : undefined;
}
