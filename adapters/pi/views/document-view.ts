import { getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import { Markdown, matchesKey } from "@mariozechner/pi-tui";
import { plainText } from "../../../domain/text/plain-text.ts";
import { hintLine, rule, type Screen, type View } from "./view.ts";
import { Viewport } from "./viewport.ts";

/** Laying out more would hold up the terminal. */
const maxCharacters = 200_000;

/** Markdown to read and scroll. */
export class DocumentView implements View {
  private readonly markdown: Markdown;
  private readonly viewport = new Viewport();

  constructor(
    private readonly screen: Screen<never>,
    text: string,
  ) {
    const rest = text.length > maxCharacters ? "\n\n(The rest is too long to show here.)" : "";
    this.markdown = new Markdown(plainText(text.slice(0, maxCharacters)) + rest, 1, 0, getMarkdownTheme());
  }

  render(width: number, height: number): readonly string[] {
    const lines = this.viewport.slice(this.markdown.render(width), height - 3);
    const scrolling = this.viewport.overflows
      ? [this.viewport.range, `${this.screen.markers.upDown} PgUp PgDn scroll`]
      : [];
    const border = rule(this.screen, width);
    return [border, ...lines, hintLine(this.screen, ["esc close", ...scrolling], width), border];
  }

  onKey(key: string): void {
    if (matchesKey(key, "escape") || matchesKey(key, "ctrl+c")) this.screen.close();
    else this.viewport.scroll(this.viewport.distanceFor(key) ?? 0);
  }

  onWheel(distance: number): void {
    this.viewport.scroll(distance);
  }
}
