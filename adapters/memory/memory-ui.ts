import type { Menu } from "../../domain/tasks/menu.ts";
import type { Line } from "../../domain/text/line.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Level, TaskPick, Terminal, Ui } from "../../ports/ui.ts";

/** Keeps what a user would see. */
export class MemoryUi implements Ui {
  readonly notices: { readonly message: string; readonly level: Level }[] = [];
  readonly widgets = new Map<string, readonly string[]>();

  constructor(readonly terminal?: MemoryTerminal) {}

  notify(message: string, level: Level): void {
    this.notices.push({ message, level });
  }

  setWidget(name: string, lines: readonly Line[] | undefined): void {
    if (lines)
      this.widgets.set(
        name,
        lines.map(({ text }) => text),
      );
    else this.widgets.delete(name);
  }
}

export class MemoryTerminal implements Terminal {
  editor = "";
  readonly documents: string[] = [];
  /** What the user does in the selector. */
  pick: (menu: Menu) => TaskPick | undefined = () => undefined;
  private onDiscarded: (() => void) | undefined;

  fillEditor(text: string, onDiscarded?: () => void): Cancel {
    this.clearEditor();
    this.editor = text;
    this.onDiscarded = onDiscarded;
    return () => {
      if (this.onDiscarded === onDiscarded) this.onDiscarded = undefined;
    };
  }

  clearEditor(): void {
    this.editor = "";
    this.onDiscarded?.();
  }

  async pickTasks(menu: Menu): Promise<TaskPick | undefined> {
    return this.pick(menu);
  }

  async showDocument(markdown: string): Promise<void> {
    this.documents.push(markdown);
  }
}
