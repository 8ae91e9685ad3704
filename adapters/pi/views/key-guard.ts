import { isKeyRepeat, matchesKey } from "@mariozechner/pi-tui";
import type { Cancel, Clock } from "../../../ports/clock.ts";
import { isKey, isNavigation, typedText } from "./keys.ts";
import type { View } from "./view.ts";

/** How long it takes to notice a view that was not expected. */
const noticeMs = 1000;
/** A letter with no other after it for this long is a key, and not the start of a word. */
const holdMs = { hotkey: 300, final: 500 };

export interface Opening {
  /** The user has just asked for this view, so the next key is meant for it. */
  readonly isExpected: boolean;
  readonly hasDraft: boolean;
}

/** For "editor", the view must give way, and `typed` goes before the key: what was kept from the editor so far. */
export type Route = { readonly to: "view" | "nowhere" } | { readonly to: "editor"; readonly typed: string };

/** Tells the keys that are meant for a view from those that are meant for the editor, whose place it has taken. */
export class KeyGuard {
  /** Whether the user has shown that they are using the view. */
  isEngaged: boolean;
  private readonly openedAt: number;
  /** The latest unbroken run of text. */
  private typed = "";
  private typedAt = 0;
  private held: { readonly key: string; readonly cancel: Cancel } | undefined;

  constructor(
    private readonly view: Pick<View, "meaningOf">,
    private readonly opening: Opening,
    private readonly clock: Clock,
    /** Hands the view a key that was held back. */
    private readonly deliver: (key: string) => void,
  ) {
    this.isEngaged = opening.isExpected;
    this.openedAt = clock.now();
  }

  get protectsDraft(): boolean {
    return this.opening.hasDraft && !this.isEngaged;
  }

  route(key: string): Route {
    if (isKeyRepeat(key) && isKey(key, "enter")) return { to: "nowhere" };
    if (this.protectsDraft) return this.routeOverDraft(key);
    const text = typedText(key);
    if (text !== undefined) return this.routeText(key, text);
    if (this.held && (isKey(key, "enter") || matchesKey(key, "backspace"))) return this.toEditor();
    if (isKey(key, "escape")) this.dispose();
    this.release();
    this.typed = "";
    this.isEngaged = true;
    return { to: "view" };
  }

  dispose(): void {
    this.held?.cancel();
    this.held = undefined;
  }

  /** Whoever has a draft may go on with it or send it at any time, so neither text nor Enter can answer. */
  private routeOverDraft(key: string): Route {
    if (isKey(key, "escape")) return { to: "view" };
    const isForView = matchesKey(key, "tab") || (this.msUntilNoticed() <= 0 && isNavigation(key));
    if (!isForView || typedText(key) !== undefined) return this.toEditor();
    this.isEngaged = true;
    return { to: matchesKey(key, "tab") ? "nowhere" : "view" };
  }

  private routeText(key: string, text: string): Route {
    if (this.held) return this.held.key === key ? { to: "nowhere" } : this.toEditor();
    if (this.isEngaged && this.clock.now() - this.typedAt > noticeMs) this.typed = "";
    const meaning = this.view.meaningOf?.(text, this.typed + text) ?? "text";
    if (meaning === "nothing" || (meaning === "no-match" && !this.isEngaged)) return this.toEditor();
    this.typed += text;
    this.typedAt = this.clock.now();
    if (meaning === "final") return this.hold(key, Math.max(holdMs.final, this.msUntilNoticed()));
    // Whoever has seen the view may switch several of its options in a row.
    this.isEngaged ||= meaning === "hotkey" && /^\d$/.test(text) && this.msUntilNoticed() <= 0;
    return meaning === "hotkey" && !this.isEngaged ? this.hold(key, holdMs.hotkey) : { to: "view" };
  }

  private hold(key: string, milliseconds: number): Route {
    this.held = { key, cancel: this.clock.after(milliseconds, () => this.release()) };
    return { to: "nowhere" };
  }

  private release(): void {
    const key = this.held?.key;
    if (key === undefined) return;
    this.dispose();
    this.isEngaged = true;
    this.deliver(key);
  }

  private toEditor(): Route {
    this.dispose();
    return { to: "editor", typed: this.typed };
  }

  private msUntilNoticed(): number {
    return this.openedAt + noticeMs - this.clock.now();
  }
}
