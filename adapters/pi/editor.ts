import { isKeyRelease } from "@mariozechner/pi-tui";
import type { Cancel } from "../../ports/clock.ts";
import type { Host } from "./host.ts";
import type { ViewQueue } from "./views/view-queue.ts";
import type { Widgets } from "./widgets.ts";

/** Sending also empties the editor. This is long enough for Pi to have announced the prompt. */
const emptyEditorGraceMs = 500;

/** What we last put in the editor, and the part of it that the user had typed. */
interface Filled {
  readonly text: string;
  readonly draft: string;
  onDiscarded?: () => void;
}

/** Pi's prompt editor, and the keys on their way to it. */
export class Editor {
  private filled: Filled | undefined;

  constructor(
    private readonly host: Host,
    private readonly views: ViewQueue,
    private readonly widgets: Widgets,
  ) {}

  isEmpty(): boolean {
    return this.host.isOpen && this.host.context.ui.getEditorText().trim() === "";
  }

  /** False while a view or one of Pi's dialogs takes the keys. */
  hasFocus(): boolean {
    return !this.views.isShowing && this.host.isEditorFocused(this.widgets.tui());
  }

  fill(text: string, onDiscarded?: () => void): Cancel {
    if (!this.host.isOpen) return () => undefined;
    const { ui } = this.host.context;
    this.filled?.onDiscarded?.();
    const current = ui.getEditorText();
    const draft = current === this.filled?.text ? this.filled.draft : current;
    ui.setEditorText(draft.trim() === "" ? text : `${text}\n\n${draft}`);
    // Pi 0.73 does not repaint for new editor text, but does for a status.
    ui.setStatus("cadence-repaint", undefined);

    const filled: Filled = { text: ui.getEditorText(), draft, onDiscarded };
    this.filled = filled;
    const stopWatching = onDiscarded && this.watchForEmpty(onDiscarded);
    return () => {
      filled.onDiscarded = undefined;
      stopWatching?.();
    };
  }

  /** Hears each key that is meant for the editor, before Pi acts on it. Returning true keeps it from Pi. */
  onKey(listener: (key: string) => unknown): Cancel {
    if (!this.host.isOpen) return () => undefined;
    return this.host.context.ui.onTerminalInput((key) => {
      const isOurs = this.host.isOpen && !isKeyRelease(key) && this.hasFocus();
      return isOurs && listener(key) === true ? { consume: true } : undefined;
    });
  }

  private watchForEmpty(onEmpty: () => void): Cancel {
    const check = (): void => {
      if (this.isEmpty()) onEmpty();
    };
    let cancelCheck: Cancel | undefined;
    const stopListening = this.onKey(() => {
      cancelCheck?.();
      cancelCheck = this.host.clock.after(emptyEditorGraceMs, check);
      check();
    });
    return () => {
      cancelCheck?.();
      stopListening();
    };
  }
}
