import { truncateToWidth } from "@mariozechner/pi-tui";
import type { Line } from "../../domain/text/line.ts";
import { oneLine, plainText } from "../../domain/text/plain-text.ts";
import type { Level, Ui } from "../../ports/ui.ts";
import type { Host } from "./host.ts";
import { PiTerminal } from "./pi-terminal.ts";

export class PiUi implements Ui {
  readonly terminal: PiTerminal | undefined;
  private readonly widgetHeights = new Map<string, number>();

  constructor(private readonly host: Host) {
    const widgetRows = (): number => [...this.widgetHeights.values()].reduce((sum, height) => sum + height, 0);
    this.terminal = host.mode === "terminal" ? new PiTerminal(host, widgetRows) : undefined;
  }

  notify(message: string, level: Level): void {
    // Pi drops notifications in print and JSON modes, where stdout belongs to the result.
    if (this.host.mode === "batch") process.stderr.write(`${plainText(message)}\n`);
    else if (this.host.isOpen) this.host.context.ui.notify(plainText(message), level);
  }

  setWidget(name: string, lines: readonly Line[] | undefined): void {
    if (!this.host.isOpen) return;
    const { ui } = this.host.context;
    const options = { placement: "belowEditor" } as const;
    this.widgetHeights.set(name, lines?.length ?? 0);
    if (!lines || !this.terminal) {
      ui.setWidget(
        name,
        lines?.map(({ text }) => oneLine(text)),
        options,
      );
      return;
    }
    ui.setWidget(
      name,
      (_tui, theme) => ({
        render: (width) => lines.map(({ text, tone }) => truncateToWidth(theme.fg(tone, ` ${oneLine(text)}`), width)),
        invalidate: () => undefined,
      }),
      options,
    );
  }
}
