import { matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import { optionText } from "../../../domain/questions/option-text.ts";
import type { Question } from "../../../domain/questions/questions.ts";
import { oneLine } from "../../../domain/text/plain-text.ts";
import { CursorList } from "./cursor-list.ts";
import { typedText } from "./keys.ts";
import { type ListLayout, ListView } from "./list-view.ts";
import { NoteInput } from "./note-input.ts";
import { type TextPane, textPane, wrapped } from "./text-pane.ts";
import type { Meaning, Screen } from "./view.ts";

type Option = Question["options"][number];

const maxQuestionRows = 2;

/** Asks one question after another. The user picks an option, or types an answer. */
export class QuestionsView extends ListView<Option, readonly string[]> {
  private readonly answers: string[] = [];
  private index = 0;
  private input: NoteInput | undefined;
  private detail: { readonly text: string; readonly pane: TextPane } | undefined;

  constructor(
    screen: Screen<readonly string[]>,
    private readonly questions: readonly Question[],
    private readonly isOutdated?: () => boolean,
  ) {
    super(screen, new CursorList({ hasPinnedRow: true }));
    this.goTo(0);
  }

  override render(width: number, height: number): readonly string[] {
    if (!this.isOutdated?.()) return super.render(width, height);
    queueMicrotask(() => this.screen.close());
    return [];
  }

  override onKey(key: string): void {
    if (!this.input && typedText(key) !== undefined && this.meaningOf() === "text") this.input = new NoteInput("");
    if (this.input) this.type(key, this.input);
    else if (!this.detail?.pane.onPageKey(key)) super.onKey(key);
  }

  override onClick(column: number, row: number): void {
    if (!this.input) super.onClick(column, row);
  }

  /** Text that went to the editor after an answer was given would be sent without that answer. */
  meaningOf(): Meaning {
    return this.input || !this.list.current || this.answers.length > 0 ? "text" : "nothing";
  }

  protected layout(width: number): ListLayout<Option> {
    const { theme } = this.screen;
    const number = this.questions.length > 1 ? `${this.index + 1}/${this.questions.length} ` : "";
    const question = wrapped(number + oneLine(this.question.text), width - 2);
    return {
      header: question.slice(0, maxQuestionRows).map((line) => ` ${theme.bold(theme.fg("accent", line))}`),
      row: ({ label, description }, isCurrent) =>
        theme.fg(isCurrent ? "accent" : "text", oneLine(label)) +
        theme.fg("muted", description ? `: ${oneLine(description)}` : ""),
      empty: "There are no options",
      pinned: { label: "Type an answer", isEnabled: true },
      below: (height) => this.input?.render(width) ?? this.details(width, height, question.length > maxQuestionRows),
      hints: this.hints(),
    };
  }

  protected activate(): void {
    const option = this.list.current;
    if (option) this.answer(option.label);
    else this.input = new NoteInput(this.chosenOption() < 0 ? (this.answers[this.index] ?? "") : "");
  }

  protected onOtherKey(key: string): void {
    if (matchesKey(key, "left") && this.index > 0) this.goTo(this.index - 1);
  }

  private get question(): Question {
    return this.questions[this.index] ?? { text: "", options: [] };
  }

  private hints(): string[] {
    const { enter, left } = this.screen.markers;
    const verb = this.index === this.questions.length - 1 ? "send" : "next";
    if (this.input) return [`${enter} ${verb}`, "esc back"];
    const scrolling = this.detail?.pane.pageHint;
    return [
      `${enter} ${this.list.current ? verb : "type"}`,
      "esc cancel",
      ...(this.index > 0 ? [`${left} previous`] : []),
      ...(scrolling ? [scrolling] : []),
    ];
  }

  private type(key: string, input: NoteInput): void {
    const ending = input.onKey(key);
    if (ending === "saved" && input.text !== "") this.answer(input.text);
    else if (ending === "cancelled") this.input = undefined;
  }

  private answer(text: string): void {
    this.answers[this.index] = text;
    if (this.index === this.questions.length - 1) this.screen.close(this.answers);
    else this.goTo(this.index + 1);
  }

  /** A question that was answered before has the cursor on that answer. */
  private goTo(index: number): void {
    this.index = index;
    this.input = undefined;
    const { options } = this.question;
    const isTyped = this.answers[index] !== undefined && this.chosenOption() < 0;
    this.list.setItems(options, isTyped ? options.length : this.chosenOption());
  }

  private chosenOption(): number {
    return this.question.options.findIndex(({ label }) => label === this.answers[this.index]);
  }

  /** In full, whatever the header and the current row had to cut. */
  private details(width: number, height: number, isQuestionCut: boolean): readonly string[] {
    const option = this.list.current ? optionText(this.list.current) : "";
    const parts = [
      ...(isQuestionCut ? [this.question.text] : []),
      ...(visibleWidth(option) > width - 2 ? [option] : []),
    ];
    const text = parts.join("\n");
    if (this.detail?.text !== text) this.detail = { text, pane: textPane(text, this.screen.theme) };
    return this.detail.pane.render(width, height);
  }
}
