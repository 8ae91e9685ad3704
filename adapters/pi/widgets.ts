import type { Theme } from "@mariozechner/pi-coding-agent";
import { type Component, type TUI, truncateToWidth } from "@mariozechner/pi-tui";
import type { Line } from "../../domain/text/line.ts";
import { oneLine } from "../../domain/text/plain-text.ts";
import type { Host } from "./host.ts";

const shortBelow = 20;

export class Widgets {
  private knownTui: TUI | undefined;
  private readonly contents = new Map<string, readonly Line[]>();

  constructor(private readonly host: Host) {}

  get rows(): number {
    return [...this.contents.values()].reduce((sum, lines) => sum + this.shown(lines).length, 0);
  }

  /** Pi hands it only to widgets and views. A widget that is set and removed in one go is never painted. */
  tui(): TUI | undefined {
    if (!this.knownTui) for (const lines of [[], undefined]) this.set("cadence-probe", lines);
    return this.knownTui;
  }

  set(name: string, lines: readonly Line[] | undefined, place?: "below"): void {
    if (!this.host.isOpen) return;
    const { ui } = this.host.context;
    const options = { placement: place ? "belowEditor" : "aboveEditor" } as const;
    this.contents.set(name, lines ?? []);
    if (lines && this.host.mode === "terminal") {
      ui.setWidget(name, (tui, theme) => this.component(lines, tui, theme), options);
    } else {
      const texts = lines?.map(({ text }) => oneLine(text));
      ui.setWidget(name, texts, options);
    }
  }

  clear(): void {
    for (const [name, lines] of this.contents) if (lines.length > 0) this.set(name, undefined);
  }

  private component(lines: readonly Line[], tui: TUI, theme: Theme): Component {
    this.knownTui = tui;
    const draw = ({ text, tone }: Line): string => theme.fg(tone, ` ${oneLine(text)}`);
    return {
      render: (width) => this.shown(lines).map((line) => truncateToWidth(draw(line), width)),
      invalidate: () => undefined,
    };
  }

  /** A short terminal gets the heading and the line that stands out, so that views keep their room. */
  private shown(lines: readonly Line[]): readonly Line[] {
    if (lines.length <= 2 || (this.knownTui?.terminal.rows ?? shortBelow) >= shortBelow) return lines;
    const [heading, ...rest] = lines;
    return [heading, rest.findLast(({ tone }) => tone !== "muted") ?? rest[0]].flatMap((line) => line ?? []);
  }
}
