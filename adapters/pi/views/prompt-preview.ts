import { matchesKey, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { messageOf } from "../../../domain/refusal.ts";
import { plainText } from "../../../domain/text/plain-text.ts";
import type { Cancel } from "../../../ports/clock.ts";
import { fit, type Screen } from "./view.ts";
import { Viewport } from "./viewport.ts";

const delayMs = 2000;

/** Text that appears once the user has paused. It is not even fetched before then. */
export class PromptPreview {
  private shown: { readonly text: string; readonly viewport: Viewport } | undefined;
  private cancel: Cancel | undefined;

  constructor(private readonly screen: Screen<never>) {}

  /** Hides the preview and, given a source, starts the delay again. */
  restart(source?: () => Promise<string>): void {
    this.cancel?.();
    this.cancel = undefined;
    this.shown = undefined;
    if (!source) return;
    const cancel = this.screen.clock.after(delayMs, async () => {
      const text = await source().catch(messageOf);
      if (this.cancel !== cancel || text.trim() === "") return;
      this.shown = { text: plainText(text).replaceAll("\t", "    "), viewport: new Viewport() };
      this.screen.repaint();
    });
    this.cancel = cancel;
  }

  /** Whether the key scrolled the preview. */
  onKey(key: string): boolean {
    const viewport = this.shown?.viewport;
    if (!viewport?.overflows || !(matchesKey(key, "pageUp") || matchesKey(key, "pageDown"))) return false;
    viewport.scroll(viewport.distanceFor(key) ?? 0);
    return true;
  }

  render(width: number, height: number): readonly string[] {
    if (!this.shown || height < 2) return [];
    const { theme, markers } = this.screen;
    const { text, viewport } = this.shown;
    const lines = viewport.slice(wrapTextWithAnsi(text, Math.max(1, width - 2)), height - 1);
    const title = viewport.overflows ? `Prompt ${viewport.range} (PgUp, PgDn)` : "Prompt";
    return [
      theme.fg("accent", fit(` ${title}`, width, markers)),
      ...lines.map((line) => theme.fg("muted", ` ${line}`)),
    ];
  }
}
