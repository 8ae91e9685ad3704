import { Input, isKeyRelease, matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import type { Menu } from "../../domain/tasks/menu.ts";
import type { Task } from "../../domain/tasks/task.ts";
import type { Markers } from "../../domain/text/markers.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { TaskPick, Terminal } from "../../ports/ui.ts";
import type { Host } from "./host.ts";
import { DocumentView } from "./views/document-view.ts";
import { TaskSelector } from "./views/task-selector.ts";
import { ViewQueue } from "./views/view-queue.ts";

/** Sending also empties the editor. This is long enough for Pi to have announced the prompt. */
const emptyEditorGraceMs = 500;
const afterLaunchMs = 300;

/** What we last put in the editor, and the part of it that the user had typed. */
interface Filled {
  readonly text: string;
  readonly draft: string;
  onDiscarded?: () => void;
}

export class PiTerminal implements Terminal {
  private readonly views: ViewQueue;
  private filled: Filled | undefined;

  constructor(
    private readonly host: Host,
    widgetRows: () => number,
  ) {
    this.views = new ViewQueue(host, widgetRows);
    host.clock.after(afterLaunchMs, warmUp);
  }

  fillEditor(text: string, onDiscarded?: () => void): Cancel {
    if (!this.host.isOpen) return () => undefined;
    const { ui } = this.host.context;
    this.filled?.onDiscarded?.();
    const current = ui.getEditorText();
    const draft = current === this.filled?.text ? this.filled.draft : current;
    ui.setEditorText(draft.trim() === "" ? text : `${text}\n\n${draft}`);
    // Pi 0.73 does not repaint for new editor text, but does for a status.
    ui.setStatus("pi-cadence-repaint", undefined);

    const filled: Filled = { text: ui.getEditorText(), draft, onDiscarded };
    this.filled = filled;
    const stopWatching = onDiscarded && this.watchForEmptyEditor(onDiscarded);
    return () => {
      filled.onDiscarded = undefined;
      stopWatching?.();
    };
  }

  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined> {
    return this.views.open<TaskPick>(menu.catalog.markers, (screen) => new TaskSelector(screen, menu, preview));
  }

  async showDocument(markdown: string, markers: Markers): Promise<void> {
    await this.views.open<never>(markers, (screen) => new DocumentView(screen, markdown));
  }

  /** Hears each Esc that is not meant for one of our views. */
  onEscape(listener: () => void): void {
    this.onKey((key) => matchesKey(key, "escape") && listener());
  }

  private watchForEmptyEditor(onEmpty: () => void): Cancel {
    const check = (): void => {
      if (this.host.context.ui.getEditorText().trim() === "") onEmpty();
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

  /** Listeners run before Pi acts on the key, and leave it to Pi. */
  private onKey(listener: (key: string) => void): Cancel {
    return this.host.context.ui.onTerminalInput((key) => {
      if (this.host.isOpen && !this.views.isShowing && !isKeyRelease(key)) listener(key);
      return undefined;
    });
  }
}

/** Pi's first measurements of an emoji take some 30 ms, which would otherwise delay the first view. */
function warmUp(): void {
  for (const text of ["⚡", "► ⚡", "─ ⏎"]) visibleWidth(text);
  new Input();
}
