import type { Cancel } from "../../ports/clock.ts";
import type { Host } from "./host.ts";
import type { Typing } from "./typing.ts";
import { isKeyPress } from "./views/keys.ts";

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
    private readonly typing: Typing,
  ) {}

  isEmpty(): boolean {
    return this.host.isOpen && this.typing.draft.trim() === "";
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
    const stopWatching = onDiscarded && this.watchForOtherText(filled.text, onDiscarded);
    return () => {
      filled.onDiscarded = undefined;
      stopWatching?.();
    };
  }

  /** Hears each key that is meant for the editor, before Pi acts on it. Returning true keeps it from Pi. */
  onKey(listener: (key: string) => unknown): Cancel {
    if (!this.host.isOpen) return () => undefined;
    return this.host.context.ui.onTerminalInput((key) => {
      const isOurs = this.host.isOpen && isKeyPress(key) && this.typing.editorHasFocus;
      return isOurs && listener(key) === true ? { consume: true } : undefined;
    });
  }

  /** The text is gone once the editor has been emptied and holds something else. An undo before then brings it back. */
  private watchForOtherText(text: string, onGone: () => void): Cancel {
    const opening = text.slice(0, 40);
    let wasEmptied = false;
    return this.onKey(() => {
      if (this.isEmpty()) wasEmptied = true;
      else if (this.host.context.ui.getEditorText().includes(opening)) wasEmptied = false;
      else if (wasEmptied) onGone();
    });
  }
}
