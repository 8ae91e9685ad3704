import { matchesKey } from "@mariozechner/pi-tui";
import { isKey } from "./keys.ts";
import { type TextPane, textPane } from "./text-pane.ts";
import { framed, hintLines, type Meaning, type Screen, type View } from "./view.ts";

/** The receipt of a job that needs review. Enter does nothing, so that habit cannot accept it. */
export class ResultReview implements View {
  private readonly pane: TextPane;

  constructor(
    private readonly screen: Screen<"diff" | "accept">,
    receipt: string,
  ) {
    this.pane = textPane(receipt, screen.theme);
  }

  render(width: number, height: number): readonly string[] {
    return framed(this.screen, width, height, (room) => {
      const hintRows = width < 70 ? 2 : 1;
      const lines = this.pane.render(width, room - hintRows);
      const { overflows, range } = this.pane.viewport;
      const scrolling = overflows ? [range, `${this.screen.markers.upDown} scroll`] : [];
      return [...lines, ...hintLines(this.screen, ["d diff", "a accept", "esc leave", ...scrolling], width, hintRows)];
    });
  }

  onKey(key: string): void {
    const { viewport } = this.pane;
    if (isKey(key, "escape")) this.screen.close();
    else if (matchesKey(key, "d")) this.screen.close("diff");
    else if (matchesKey(key, "a")) this.screen.close("accept");
    else viewport.scroll(viewport.distanceFor(key) ?? 0);
  }

  meaningOf(text: string): Meaning {
    if (text === "a") return "final";
    return text === "d" ? "hotkey" : "nothing";
  }

  onWheel(distance: number): void {
    this.pane.viewport.scroll(distance);
  }
}
