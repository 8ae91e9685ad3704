import { messageOf } from "../../../domain/refusal.ts";
import type { Cancel } from "../../../ports/clock.ts";
import { type TextPane, textPane } from "./text-pane.ts";
import type { Screen } from "./view.ts";

const delayMs = 2000;

/** Text that appears once the user has paused. It is not even fetched before then. */
export class PromptPreview {
  private pane: TextPane | undefined;
  private cancel: Cancel | undefined;

  constructor(private readonly screen: Screen<never>) {}

  /** Hides the preview and, given a source, starts the delay again. */
  restart(source?: () => Promise<string>): void {
    this.cancel?.();
    this.cancel = undefined;
    this.pane = undefined;
    if (!source) return;
    const cancel = this.screen.clock.after(delayMs, async () => {
      const text = await source().catch(messageOf);
      if (this.cancel !== cancel || text.trim() === "") return;
      this.pane = textPane(text, this.screen.theme);
      this.screen.repaint();
    });
    this.cancel = cancel;
  }

  /** Whether the key scrolled the preview. */
  onKey(key: string): boolean {
    return this.pane?.onPageKey(key) ?? false;
  }

  render(width: number, height: number): readonly string[] {
    if (!this.pane || height < 2) return [];
    const lines = this.pane.render(width, height - 1);
    return [this.screen.theme.fg("accent", ` Prompt ${this.pane.pageHint}`), ...lines];
  }
}
