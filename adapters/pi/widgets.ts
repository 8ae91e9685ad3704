import { type TUI, truncateToWidth } from "@mariozechner/pi-tui";
import type { Line } from "../../domain/text/line.ts";
import { oneLine } from "../../domain/text/plain-text.ts";
import type { Host } from "./host.ts";

export class Widgets {
  private knownTui: TUI | undefined;
  private readonly heights = new Map<string, number>();

  constructor(private readonly host: Host) {}

  get rows(): number {
    return [...this.heights.values()].reduce((sum, height) => sum + height, 0);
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
    this.heights.set(name, lines?.length ?? 0);
    if (!lines || this.host.mode !== "terminal") {
      ui.setWidget(
        name,
        lines?.map(({ text }) => oneLine(text)),
        options,
      );
      return;
    }
    ui.setWidget(
      name,
      (tui, theme) => {
        this.knownTui = tui;
        return {
          render: (width) => lines.map(({ text, tone }) => truncateToWidth(theme.fg(tone, ` ${oneLine(text)}`), width)),
          invalidate: () => undefined,
        };
      },
      options,
    );
  }
}
