import { setTimeout as sleep } from "node:timers/promises";
import { isKeyRepeat, matchesKey } from "@mariozechner/pi-tui";
import type { Host } from "./host.ts";
import type { Opening } from "./views/key-guard.ts";
import { isKeyPress, isNavigation, typedText } from "./views/keys.ts";
import type { Widgets } from "./widgets.ts";

const pauseMs = 2000;
/** A second Enter this soon is the same stroke. */
const doubleEnterMs = 200;
const pollMs = 20;

export interface Occasion {
  readonly isRequested?: boolean;
  /** The view asks nothing, so a second Enter can do no harm in it. */
  readonly onlyShows?: boolean;
}

interface Stroke {
  readonly key: string;
  readonly at: number;
  readonly draftBefore: string;
}

/** Watches the keyboard, to tell when something may open without getting in the user's way. */
export class Typing {
  /** While one of our views has the editor's place. */
  isInView = false;
  /** Whether the latest key was an Enter that only repeats the one before. */
  isRepeatedEnter = false;
  private last: Stroke | undefined;
  private enterAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly host: Host,
    private readonly widgets: Widgets,
  ) {
    host.context.ui.onTerminalInput((key) => {
      if (host.isOpen && isKeyPress(key)) this.hear(key);
      return undefined;
    });
  }

  get draft(): string {
    return this.host.isOpen ? this.host.context.ui.getEditorText() : "";
  }

  get isTyping(): boolean {
    const stroke = this.recentStroke();
    return stroke !== undefined && (this.draft !== "" || this.hasEdited(stroke));
  }

  get msUntilEnterIsNew(): number {
    return Math.max(0, this.enterAt + doubleEnterMs - this.host.clock.now());
  }

  /** False while a view or one of Pi's dialogs takes the keys. */
  get editorHasFocus(): boolean {
    return !this.isInView && this.host.isEditorFocused(this.widgets.tui());
  }

  hear(key: string): void {
    const at = this.host.clock.now();
    const isEnter = matchesKey(key, "enter");
    this.isRepeatedEnter = isEnter && (isKeyRepeat(key) || this.msUntilEnterIsNew > 0);
    if (isEnter) this.enterAt = at;
    if (!this.isInView) this.last = { key, at, draftBefore: this.draft };
  }

  /** Resolves when a view may open. One that the user requested need not wait, unless they have typed on since. */
  async untilPause({ isRequested = false, onlyShows }: Occasion): Promise<Opening> {
    const isExpected = (): boolean => {
      const stroke = this.recentStroke();
      return isRequested && stroke !== undefined && !this.hasEdited(stroke);
    };
    const mustWait = (): boolean =>
      (!onlyShows && this.msUntilEnterIsNew > 0) || (!isExpected() && (this.isTyping || !this.editorHasFocus));
    while (this.host.isOpen && mustWait()) await sleep(pollMs);
    return { isExpected: isExpected(), hasDraft: this.draft !== "" };
  }

  private recentStroke(): Stroke | undefined {
    return this.last && this.host.clock.now() - this.last.at < pauseMs ? this.last : undefined;
  }

  /** Sending the draft, or clearing it, is the end of editing. */
  private hasEdited({ key, draftBefore }: Stroke): boolean {
    if (typedText(key) !== undefined || matchesKey(key, "backspace")) return true;
    return this.draft !== "" && (this.draft !== draftBefore || isNavigation(key));
  }
}
