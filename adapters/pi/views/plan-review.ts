import { matchesKey } from "@mariozechner/pi-tui";
import type {
  BuildOptions,
  PlanComment,
  PlanReview,
  ReviewAction,
  ReviewChoice,
  ReviewInput,
} from "../../../domain/plans/review.ts";
import { counted, oneLine } from "../../../domain/text/plain-text.ts";
import { isKey, typedText } from "./keys.ts";
import { NoteInput } from "./note-input.ts";
import { Picker } from "./picker.ts";
import { PlanComments } from "./plan-comments.ts";
import { planSections, planSummary } from "./plan-sections.ts";
import { SectionPane } from "./section-pane.ts";
import { cut, framed, hintLines, type Meaning, type Screen, type View } from "./view.ts";

interface Command {
  readonly key: string;
  readonly label: string;
  readonly closesView?: boolean;
  run(): void;
}

const optionLabels: Readonly<Record<keyof BuildOptions, string>> = {
  commit: "commit steps",
  review: "review",
  freshSteps: "fresh steps",
  waitsForLimits: "wait for limits",
};
const prompts = { check: "Final check (empty for none)", note: "Note for the agent, sent with the approval" };
/** With less, the options and most keys are only in the menu. */
const roomyFrom = { width: 60, height: 12 };

/** A plan to read, comment on and approve. */
export class PlanReviewView implements View {
  private input: ReviewInput;
  private pane: SectionPane;
  private editing: { readonly field: keyof typeof prompts; readonly input: NoteInput } | undefined;
  /** The menu or the comments, in this view's place. */
  private inner: View | undefined;

  constructor(
    private readonly screen: Screen<ReviewChoice>,
    private readonly review: PlanReview,
  ) {
    const { check, options, note, comments } = review;
    this.input = { check, options, note, comments };
    this.pane = this.createPane();
  }

  render(width: number, height: number): readonly string[] {
    if (this.review.isOutdated?.()) {
      queueMicrotask(() => this.choose("keep-planning"));
      return [];
    }
    if (this.inner) return this.inner.render(width, height);
    const { theme, markers } = this.screen;
    return framed(this.screen, width, height, (room) => {
      const title = theme.bold(theme.fg("accent", cut(oneLine(this.review.title), Math.floor(width / 2), markers)));
      const header = ` ${title} ${theme.fg("muted", planSummary(this.review, this.input))}`;
      // Whether the text scrolls is known only once it is laid out, so the footer has room for that hint either way.
      const body = this.pane.render(width, room - 1 - this.footer(width, room, true).length);
      return [header, ...body, ...this.footer(width, room, this.pane.overflows)].map((line) =>
        cut(line, width, markers),
      );
    });
  }

  onKey(key: string): void {
    const command = this.commandFor(typedText(key));
    if (this.inner) this.inner.onKey(key);
    else if (this.editing) this.edit(key, this.editing.field, this.editing.input);
    else if (isKey(key, "escape")) this.choose("keep-planning");
    else if (isKey(key, "enter")) this.choose("build");
    else if (command) command.run();
    else if (this.pane.overflows && matchesKey(key, "right")) this.pane.jumpTo(this.pane.index + 1);
    else if (matchesKey(key, "left")) this.pane.jumpTo(this.pane.index - 1);
    else this.pane.onKey(key);
  }

  meaningOf(text: string): Meaning {
    if (this.inner || this.editing) return "text";
    const command = this.commandFor(text);
    if (!command) return "nothing";
    return command.closesView ? "final" : "hotkey";
  }

  onWheel(distance: number): void {
    if (this.inner) this.inner.onWheel(distance);
    else this.pane.scroll(distance);
  }

  private footer(width: number, room: number, scrolls: boolean): readonly string[] {
    const { theme, markers } = this.screen;
    const hints = (texts: readonly string[], rows: number): string[] => hintLines(this.screen, texts, width, rows);
    if (this.editing) {
      const { field, input } = this.editing;
      return [
        theme.fg("accent", ` ${prompts[field]}`),
        ...input.render(width),
        ...hints([`${markers.enter} save`, "esc cancel"], 1),
      ];
    }
    const named = ({ key, label }: Command): string => `${key} ${label}`;
    const build = `${markers.enter} build`;
    const scrolling = scrolls ? [`${markers.upDown} scroll`, `${markers.left}${markers.right} section`] : [];
    if (width < roomyFrom.width || room < roomyFrom.height) {
      return hints([build, "? more", "esc keep planning", ...scrolling], 2);
    }
    const keys = [build, "esc keep planning", ...this.actions().map(named), ...scrolling];
    return [...hints(this.switches().map(named), 2), ...hints(keys, 4)];
  }

  private commandFor(key: string | undefined): Command | undefined {
    const menu = { key: "?", label: "more", run: () => this.openMenu() };
    return [...this.actions(), ...this.switches(), menu].find((command) => command.key === key);
  }

  private actions(): readonly Command[] {
    const { length } = this.input.comments;
    const closing = (key: string, label: string, kind: ReviewAction): Command => ({
      key,
      label,
      closesView: true,
      run: () => this.choose(kind),
    });
    return [
      ...(length > 0 ? [closing("s", `send ${counted(length, "comment")}`, "revise")] : []),
      { key: "c", label: "comment", run: () => this.openComments() },
      { key: "n", label: "note", run: () => this.startEditing("note") },
      { key: "k", label: "check", run: () => this.startEditing("check") },
      closing("e", "edit", "edit"),
      ...(this.review.canBuildFresh ? [closing("f", "build fresh", "build-fresh")] : []),
      closing("h", "drive by hand", "drive"),
    ];
  }

  private switches(): readonly Command[] {
    const { options } = this.input;
    return (Object.keys(optionLabels) as (keyof BuildOptions)[]).map((name, index) => ({
      key: `${index + 1}`,
      label: `[${options[name] ? "x" : " "}] ${optionLabels[name]}`,
      run: () => {
        this.input = { ...this.input, options: { ...options, [name]: !options[name] } };
      },
    }));
  }

  private choose(kind: ReviewAction): void {
    this.screen.close({ kind, ...this.input });
  }

  private openMenu(): void {
    const commands = [...this.actions(), ...this.switches()];
    const close = (index?: number): void => {
      this.inner = undefined;
      if (index !== undefined) commands[index]?.run();
    };
    this.inner = new Picker(
      { ...this.screen, close },
      "More",
      commands.map(({ key, label }) => `${label} (${key})`),
    );
  }

  private openComments(): void {
    const close = (comments: readonly PlanComment[] = this.input.comments): void => {
      this.inner = undefined;
      if (comments !== this.input.comments) this.change({ comments });
    };
    this.inner = new PlanComments({ ...this.screen, close }, this.review, this.input.comments);
  }

  private startEditing(field: keyof typeof prompts): void {
    this.editing = { field, input: new NoteInput(this.input[field] ?? "") };
  }

  private edit(key: string, field: keyof typeof prompts, input: NoteInput): void {
    const ending = input.onKey(key);
    if (ending) this.editing = undefined;
    // The input has one line, so saving a check of several lines untouched must not join them.
    const isChanged = input.text !== oneLine(this.input[field] ?? "").trim();
    if (ending === "saved" && isChanged) this.change({ [field]: input.text || undefined });
  }

  private change(changes: Partial<ReviewInput>): void {
    this.input = { ...this.input, ...changes };
    this.pane = this.createPane();
  }

  private createPane(): SectionPane {
    return new SectionPane(planSections(this.review, this.input, this.screen.markers), this.screen.theme);
  }
}
