import { matchesKey } from "@mariozechner/pi-tui";
import type { Document } from "../../../ports/ui.ts";
import { isKey } from "./keys.ts";
import { TextPane, textPane } from "./text-pane.ts";
import { framed, hintLine, type Meaning, type Screen, type View } from "./view.ts";

const buttonWidth = 8;

/** A document to read and scroll. With a question, it has Yes and No buttons, which stay on screen. */
export class DocumentView implements View {
  private readonly pane: TextPane;
  private readonly question: TextPane | undefined;
  private buttonRow: number | undefined;

  constructor(
    private readonly screen: Screen<boolean>,
    document: Document,
    question?: string,
    private answer = true,
  ) {
    this.pane = new TextPane(document, screen.theme);
    this.question = question === undefined ? undefined : textPane(question, screen.theme);
  }

  render(width: number, height: number): readonly string[] {
    const { theme, markers } = this.screen;
    return framed(this.screen, width, height, (room, top) => {
      const question = this.question?.render(width, Math.floor(room / 2) - 1).map((line) => theme.bold(line)) ?? [];
      const buttons = this.question ? [this.button("Yes", true) + this.button("No", false)] : [];
      const lines = [...question, ...this.pane.render(width, room - question.length - buttons.length - 1)];
      this.buttonRow = this.question && top + lines.length;
      const { overflows, range } = this.pane.viewport;
      const keys = this.question
        ? [`${markers.left}${markers.right} choose`, `${markers.enter} confirm`, "esc no"]
        : ["esc close"];
      const scrolling = overflows ? [range, `${markers.upDown} PgUp PgDn scroll`] : [];
      return [
        ...lines,
        ...buttons,
        hintLine(this.screen, this.question ? [...scrolling, ...keys] : [...keys, ...scrolling], width),
      ];
    });
  }

  onKey(key: string): void {
    const { viewport } = this.pane;
    const isVertical = isKey(key, "up", "down");
    if (isKey(key, "escape")) this.screen.close();
    else if (isKey(key, "enter") && this.question) this.screen.close(this.answer);
    else if (matchesKey(key, "left") || matchesKey(key, "right")) this.answer = matchesKey(key, "left");
    else if (matchesKey(key, "tab") || (isVertical && !viewport.overflows)) this.answer = !this.answer;
    else viewport.scroll(viewport.distanceFor(key) ?? 0);
  }

  meaningOf(): Meaning {
    return "nothing";
  }

  onWheel(distance: number): void {
    this.pane.viewport.scroll(distance);
  }

  onClick(column: number, row: number): void {
    if (row === this.buttonRow && column < 2 * buttonWidth) this.screen.close(column < buttonWidth);
  }

  private button(label: string, answer: boolean): string {
    const { theme, markers } = this.screen;
    const isCurrent = answer === this.answer;
    return theme.fg(
      isCurrent ? "accent" : "muted",
      ` ${isCurrent ? markers.cursor : " "} ${label}`.padEnd(buttonWidth),
    );
  }
}
