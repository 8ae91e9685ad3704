import type { PlanComment, PlanReview } from "../../../domain/plans/review.ts";
import { lines } from "../../../domain/text/joined.ts";
import { excerpt, matcherFor, oneLine } from "../../../domain/text/plain-text.ts";
import { CursorList } from "./cursor-list.ts";
import { Filter } from "./filter.ts";
import { isKey } from "./keys.ts";
import { type ListLayout, ListView } from "./list-view.ts";
import { NoteInput } from "./note-input.ts";
import { numbered } from "./plan-sections.ts";
import { textPane } from "./text-pane.ts";
import type { Screen } from "./view.ts";

type Place = Omit<PlanComment, "text">;

interface Row extends Place {
  readonly group: string;
  readonly label: string;
}

const maxDetailRows = 4;
const maxShownCharacters = 600;

/** Lists a plan's steps and then its lines, and takes a comment on any of them. Leaving it keeps the comments. */
export class PlanComments extends ListView<Row, readonly PlanComment[]> {
  private readonly filter = new Filter();
  private readonly rows: readonly Row[];
  private editing: { readonly row: Row; readonly input: NoteInput } | undefined;

  constructor(
    screen: Screen<readonly PlanComment[]>,
    review: PlanReview,
    private comments: readonly PlanComment[],
  ) {
    super(screen, new CursorList({ headingOf: ({ group }) => group }));
    this.rows = rowsOf(review, comments);
    this.list.setItems(this.rows);
  }

  override onKey(key: string): void {
    if (this.editing) this.edit(key, this.editing.row, this.editing.input);
    else if (isKey(key, "escape")) this.screen.close(this.comments);
    else super.onKey(key);
  }

  override onWheel(distance: number): void {
    if (!this.editing) super.onWheel(distance);
  }

  protected layout(width: number): ListLayout<Row> {
    const { theme, markers } = this.screen;
    const { current } = this.list;
    const verb = current && this.commentOn(current) ? "change" : "comment";
    const back = this.comments.length > 0 ? "esc back, where s sends them" : "esc back";
    const choosing = [...(current ? [`${markers.enter} ${verb}`] : []), back, "type to filter"];
    return {
      header: [this.title("Comment on", this.editing ? undefined : this.filter.text)],
      row: (row, isCurrent) =>
        theme.fg("warning", this.commentOn(row) ? `${markers.note} ` : "") +
        theme.fg(isCurrent ? "accent" : "text", excerpt(row.label, maxShownCharacters)),
      empty: "No line matches",
      below: (height) => this.editing?.input.render(width) ?? this.details(width, Math.min(height, maxDetailRows)),
      hints: this.editing ? [`${markers.enter} save`, "esc cancel", "an empty comment is removed"] : choosing,
    };
  }

  protected activate(): void {
    const row = this.list.current;
    if (row) this.editing = { row, input: new NoteInput(this.commentOn(row)?.text ?? "") };
  }

  protected onOtherKey(key: string): void {
    if (!this.filter.onKey(key)) return;
    const matches = matcherFor(this.filter.text);
    this.list.setItems(this.rows.filter(({ label }) => matches(label)));
  }

  private commentOn(place: Place): PlanComment | undefined {
    return this.comments.find((comment) => isSamePlace(comment, place));
  }

  private edit(key: string, row: Row, input: NoteInput): void {
    const ending = input.onKey(key);
    if (ending) this.editing = undefined;
    if (ending !== "saved") return;
    const others = this.comments.filter((comment) => !isSamePlace(comment, row));
    const added = input.text === "" ? [] : [{ line: row.line, quote: row.quote, text: input.text }];
    this.comments = [...others, ...added].sort((a, b) => a.line - b.line);
  }

  private details(width: number, height: number): readonly string[] {
    const { theme, markers } = this.screen;
    const row = this.list.current;
    const comment = row && this.commentOn(row);
    const text = lines(
      comment && `${markers.note} ${oneLine(comment.text)}`,
      row && excerpt(row.quote, maxShownCharacters),
    );
    return textPane(text, theme).render(width, height);
  }
}

function isSamePlace(a: Place, b: Place): boolean {
  return a.line === b.line && a.quote === b.quote;
}

/** A comment whose line has been edited or moved since gets a row of its own, so that it can still be changed. */
function rowsOf({ text, steps }: PlanReview, comments: readonly PlanComment[]): readonly Row[] {
  const quotes = text.split(/\r\n?|\n/).map((line) => line.trim());
  const lineRow = (group: string, { line, quote }: Place): Row => ({ group, line, quote, label: `${line}: ${quote}` });
  return [
    ...steps.map(({ text, line }, index) => ({
      group: "Steps",
      line,
      quote: quotes[line - 1] ?? text,
      label: numbered(text, index),
    })),
    ...comments
      .filter(({ line, quote }) => quotes[line - 1] !== quote)
      .map((comment) => lineRow("Lines of an earlier version", comment)),
    ...quotes.flatMap((quote, index) => (quote === "" ? [] : [lineRow("Lines", { line: index + 1, quote })])),
  ];
}
