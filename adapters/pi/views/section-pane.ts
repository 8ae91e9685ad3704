import type { Theme } from "@mariozechner/pi-coding-agent";
import { oneLine } from "../../../domain/text/plain-text.ts";
import type { Document } from "../../../ports/ui.ts";
import { TextPane, wrapped } from "./text-pane.ts";
import { clamp, distanceFor } from "./viewport.ts";

export interface Section {
  readonly heading: string;
  readonly document: Document;
}

/** Documents under headings, which scroll as one. Only those on screen are laid out, however many there are. */
export class SectionPane {
  /** The section of the top line. */
  index = 0;
  private offset = 0;
  private width = 80;
  private height = 1;
  private readonly panes = new Map<number, TextPane>();

  constructor(
    private readonly sections: readonly Section[],
    private readonly theme: Theme,
  ) {}

  get hasMoreBelow(): boolean {
    return this.linesFromTop(this.height + 1).length > this.height;
  }

  get overflows(): boolean {
    return this.index > 0 || this.offset > 0 || this.hasMoreBelow;
  }

  render(width: number, height: number): readonly string[] {
    this.width = width;
    this.height = Math.max(1, height);
    this.offset = clamp(this.offset, 0, this.linesOf(this.index).length - 1);
    const lines = this.linesFromTop(this.height);
    // The view keeps its height when a short last section is at the top.
    return this.overflows ? Array.from({ length: this.height }, (_, row) => lines[row] ?? "") : lines;
  }

  /** Any key but a movement key is ignored. */
  onKey(key: string): void {
    this.scroll(distanceFor(key, this.height) ?? 0);
  }

  jumpTo(index: number): void {
    this.index = clamp(index, 0, this.sections.length - 1);
    this.offset = 0;
  }

  scroll(distance: number): void {
    if (distance === Number.NEGATIVE_INFINITY) this.jumpTo(0);
    else if (distance === Number.POSITIVE_INFINITY) this.jumpToEnd();
    else if (distance < 0) this.move(distance);
    else this.move(Math.max(0, this.linesFromTop(this.height + distance).length - this.height));
  }

  private jumpToEnd(): void {
    this.jumpTo(this.sections.length - 1);
    this.move(this.linesOf(this.index).length - this.height);
  }

  private move(distance: number): void {
    this.offset += distance;
    while (this.offset < 0 && this.index > 0) this.offset += this.linesOf(--this.index).length;
    while (this.index < this.sections.length - 1 && this.offset >= this.linesOf(this.index).length) {
      this.offset -= this.linesOf(this.index++).length;
    }
    this.offset = Math.max(0, this.offset);
  }

  private linesFromTop(count: number): readonly string[] {
    const lines = this.linesOf(this.index).slice(this.offset, this.offset + count);
    for (let index = this.index + 1; index < this.sections.length && lines.length < count; index++) {
      lines.push(...this.linesOf(index).slice(0, count - lines.length));
    }
    return lines;
  }

  private linesOf(index: number): string[] {
    const { theme, width } = this;
    const section = this.sections[index];
    if (!section) return [];
    const pane = this.panes.get(index) ?? new TextPane(section.document, theme);
    this.panes.set(index, pane);
    const heading = wrapped(oneLine(section.heading), width - 2).map(
      (line) => ` ${theme.bold(theme.fg("accent", line))}`,
    );
    return heading.concat(pane.lines(width), index < this.sections.length - 1 ? [""] : []);
  }
}
