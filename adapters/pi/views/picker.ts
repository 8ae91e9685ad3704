import { matcherFor, oneLine } from "../../../domain/text/plain-text.ts";
import { CursorList } from "./cursor-list.ts";
import { Filter } from "./filter.ts";
import { type ListLayout, ListView } from "./list-view.ts";
import { type TextPane, textPane } from "./text-pane.ts";
import type { Meaning, Screen } from "./view.ts";

type Option = readonly [index: number, label: string];

/** Picks one of several options, with details below them. */
export class Picker extends ListView<Option, number> {
  private readonly filter = new Filter();
  private readonly details: TextPane;

  constructor(
    screen: Screen<number>,
    private readonly heading: string,
    private readonly options: readonly string[],
    details = "",
  ) {
    super(screen, new CursorList({}));
    this.details = textPane(details, screen.theme);
    this.list.setItems([...options.entries()]);
  }

  override onKey(key: string): void {
    if (!this.details.onPageKey(key)) super.onKey(key);
  }

  moveTo(index: number): void {
    this.list.moveTo(index);
  }

  meaningOf(_text: string, run: string): Meaning {
    return this.options.some(matcherFor(run)) ? "text" : "no-match";
  }

  protected layout(width: number): ListLayout<Option> {
    const { theme, markers } = this.screen;
    return {
      header: [this.title(this.heading, this.filter.text)],
      row: ([, label], isCurrent) => theme.fg(isCurrent ? "accent" : "text", oneLine(label)),
      empty: "Nothing matches",
      below: (height) => this.details.render(width, height),
      hints: [
        ...(this.list.current ? [`${markers.enter} choose`] : []),
        "esc cancel",
        this.details.pageHint || "type to filter",
      ],
    };
  }

  protected activate(): void {
    if (this.list.current) this.screen.close(this.list.current[0]);
  }

  protected onOtherKey(key: string): void {
    if (!this.filter.onKey(key)) return;
    const matches = matcherFor(this.filter.text);
    this.list.setItems([...this.options.entries()].filter(([, label]) => matches(label)));
  }
}
