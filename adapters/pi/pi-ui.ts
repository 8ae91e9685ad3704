import type { Line } from "../../domain/text/line.ts";
import { oneLine, plainText } from "../../domain/text/plain-text.ts";
import type { Dialogs, Level, Ui } from "../../ports/ui.ts";
import type { Host } from "./host.ts";
import { PiTerminal } from "./pi-terminal.ts";
import { RpcDialogs } from "./rpc-dialogs.ts";
import { Widgets } from "./widgets.ts";

export class PiUi implements Ui {
  readonly terminal: PiTerminal | undefined;
  readonly dialogs: Dialogs | undefined;
  /** What went wrong as the session ended, too late to be shown in it. */
  readonly unshown: string[] = [];
  private readonly widgets: Widgets;
  private readonly statuses = new Set<string>();

  constructor(private readonly host: Host) {
    this.widgets = new Widgets(host);
    this.terminal = host.mode === "terminal" ? new PiTerminal(host, this.widgets) : undefined;
    this.dialogs = host.mode === "rpc" ? new RpcDialogs(host) : this.terminal;
  }

  notify(message: string, level: Level): void {
    // Pi drops notifications in print and JSON modes, where stdout belongs to the result.
    if (this.host.mode === "batch") process.stderr.write(`${plainText(message)}\n`);
    else if (this.host.isOpen) this.host.context.ui.notify(plainText(message), level);
    else if (level !== "info") this.unshown.push(message);
  }

  setWidget(name: string, lines: readonly Line[] | undefined, place?: "below"): void {
    this.widgets.set(name, lines, place);
  }

  setStatus(name: string, text: string | undefined): void {
    if (this.host.isOpen) this.host.context.ui.setStatus(name, text && oneLine(text));
    this.statuses.add(name);
  }

  /** An RPC client would otherwise go on showing this session's lines in the next. */
  clear(): void {
    this.widgets.clear();
    for (const name of this.statuses) this.setStatus(name, undefined);
  }
}
