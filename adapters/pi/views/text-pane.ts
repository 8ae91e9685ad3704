import { getMarkdownTheme, type Theme, type ThemeColor } from "@mariozechner/pi-coding-agent";
import { Markdown, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { plainText } from "../../../domain/text/plain-text.ts";
import type { Document } from "../../../ports/ui.ts";
import { isKey } from "./keys.ts";
import { isWider } from "./view.ts";
import { Viewport } from "./viewport.ts";

/** Laying out more would hold up the terminal. */
const maxCharacters = { markdown: 200_000, text: 1_000_000, diff: 1_000_000 };
const diffColours: Readonly<Record<string, ThemeColor>> = {
  "+": "toolDiffAdded",
  "-": "toolDiffRemoved",
  "@": "accent",
};

/** A document, wrapped and scrolled. */
export class TextPane {
  readonly viewport = new Viewport();
  private laidOut: { readonly look: string; readonly lines: readonly string[] } | undefined;

  constructor(
    private readonly document: Document,
    private readonly theme: Theme,
  ) {}

  /** For a pane beside a list, which has the arrow keys. Empty while all of the text shows. */
  get pageHint(): string {
    return this.viewport.overflows ? `${this.viewport.range} (PgUp, PgDn)` : "";
  }

  /** Whether the key scrolled the text. */
  onPageKey(key: string): boolean {
    const scrolls = this.viewport.overflows && isKey(key, "pageUp", "pageDown");
    if (scrolls) this.viewport.scroll(this.viewport.distanceFor(key) ?? 0);
    return scrolls;
  }

  render(width: number, height: number): readonly string[] {
    return height > 0 ? this.viewport.slice(this.lines(width), height) : [];
  }

  lines(width: number): readonly string[] {
    // The theme can change under an open view, as it does when it follows the system's.
    const look = this.theme.fg("accent", `${width}`);
    if (this.laidOut?.look !== look) this.laidOut = { look, lines: this.layOut(width) };
    return this.laidOut.lines;
  }

  private layOut(width: number): readonly string[] {
    const { format, text: whole } = this.document;
    const rest = whole.length > maxCharacters[format] ? "\n\n(The rest is too long to show here.)" : "";
    const text = plainText(whole.slice(0, maxCharacters[format])).replaceAll("\t", "    ") + rest;
    if (format === "markdown")
      return new Markdown(text.split("\n").flatMap(pieces).join("\n"), 1, 0, getMarkdownTheme()).render(width);
    return (text === "" ? [] : text.split("\n")).flatMap((line) => {
      const colour = format === "diff" ? (diffColours[line.charAt(0)] ?? "toolDiffContext") : "text";
      return wrapped(line, width - 2).map((part) => ` ${this.theme.fg(colour, part)}`);
    });
  }
}

export function wrapped(line: string, width: number): readonly string[] {
  return pieces(line).flatMap((piece) => (isWider(piece, width) ? wrapTextWithAnsi(piece, Math.max(2, width)) : piece));
}

/** Pi 0.73 takes minutes to wrap a minified file's one line, so a long line is handed over in pieces. */
function pieces(line: string): readonly string[] {
  return line.match(/.{1,2000}/gsu) ?? [""];
}

export function textPane(text: string, theme: Theme): TextPane {
  return new TextPane({ format: "text", text }, theme);
}
