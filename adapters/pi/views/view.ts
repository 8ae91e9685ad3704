import { stripVTControlCharacters } from "node:util";
import type { Theme } from "@mariozechner/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@mariozechner/pi-tui";
import type { Markers } from "../../../domain/text/markers.ts";
import type { Clock } from "../../../ports/clock.ts";

/** What a view gets from its surroundings. */
export interface Screen<Result> {
  readonly theme: Theme;
  readonly markers: Markers;
  readonly clock: Clock;
  /** Keys and the mouse repaint by themselves. This is for changes that come later. */
  repaint(): void;
  close(result?: Result): void;
}

/**
 * What typed text is to a view: one of its keys, a key that closes it, text for an input, a filter that would
 * leave nothing, or nothing at all.
 */
export type Meaning = "hotkey" | "final" | "text" | "no-match" | "nothing";

export interface View {
  /** At most `height` lines. Whatever passes `width` is cut off. */
  render(width: number, height: number): readonly string[];
  onKey(key: string): void;
  /** `run` is all that was typed in one go, and ends with `text`. Without this, everything is "text". */
  meaningOf?(text: string, run: string): Meaning;
  /** A negative distance is up. */
  onWheel(distance: number): void;
  /** In the cells of the last render. */
  onClick?(column: number, row: number): void;
  dispose?(): void;
}

/** Measuring is slow, so a line that fits even if all but ASCII and our own symbols is wide goes unmeasured. */
export function isWider(line: string, width: number): boolean {
  const plain = stripVTControlCharacters(line);
  return plain.length + plain.replace(/[ -~·►✓•─←→↑↓⏎]+/g, "").length > width && visibleWidth(line) > width;
}

export function cut(text: string, width: number, { ellipsis }: Markers): string {
  return isWider(text, width) ? truncateToWidth(text, width, ellipsis) : text;
}

/** Cuts or pads to exactly this many cells. */
export function fit(text: string, width: number, markers: Markers): string {
  const shown = cut(text, width, markers);
  return shown + " ".repeat(Math.max(0, width - visibleWidth(shown)));
}

const bordersFromHeight = 12;

/** Puts rules above and below the content, if there is room. `top` is the row at which the content starts. */
export function framed(
  { theme, markers }: Screen<never>,
  width: number,
  height: number,
  content: (height: number, top: number) => readonly string[],
): string[] {
  const border = height >= bordersFromHeight ? [theme.fg("borderMuted", markers.rule.repeat(width))] : [];
  return [...border, ...content(height - 2 * border.length, border.length), ...border];
}

/** The key hints that fit on so many lines, in order of importance. */
export function hintLines(screen: Screen<never>, hints: readonly string[], width: number, count: number): string[] {
  const fitting = hints.findIndex((_, at) => visibleWidth(hints.slice(0, at + 1).join(" | ")) >= width);
  if (count <= 1 || fitting < 0) return [hintLine(screen, hints, width)];
  const rest = hints.slice(Math.max(1, fitting));
  const first = hintLine(screen, hints.slice(0, Math.max(1, fitting)), width);
  return rest.length > 0 ? [first, ...hintLines(screen, rest, width, count - 1)] : [first];
}

/** The key hints that fit, in order of importance. */
export function hintLine({ theme, markers }: Screen<never>, hints: readonly string[], width: number): string {
  const line = hints.reduce((shown, hint) => {
    const longer = `${shown} ${markers.separator} ${hint}`;
    return visibleWidth(longer) < width ? longer : shown;
  });
  return theme.fg("dim", fit(` ${line}`, width, markers));
}
