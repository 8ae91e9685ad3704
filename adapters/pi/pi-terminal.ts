import { getKeybindings, Input, matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import type { FileDiff } from "../../domain/checkpoints/changes.ts";
import type { Commit } from "../../domain/commits.ts";
import type { PlanReview, ReviewChoice } from "../../domain/plans/review.ts";
import type { Offered } from "../../domain/proposals/state.ts";
import type { ChosenItem } from "../../domain/proposals/wording.ts";
import type { Question } from "../../domain/questions/questions.ts";
import type { Refusal } from "../../domain/refusal.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import type { Task } from "../../domain/tasks/task.ts";
import { type Markers, markerSets } from "../../domain/text/markers.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { CommitPages, ConfirmOptions, Dialogs, Document, Offer, TaskPick, Terminal } from "../../ports/ui.ts";
import { Alerts } from "./alert.ts";
import { Editor } from "./editor.ts";
import { editExternally } from "./external-editor.ts";
import type { Host } from "./host.ts";
import { showOffer } from "./offer-widget.ts";
import { Typing } from "./typing.ts";
import { ChangesView } from "./views/changes-view.ts";
import { CommitBrowser } from "./views/commit-browser.ts";
import { DocumentView } from "./views/document-view.ts";
import { Picker } from "./views/picker.ts";
import { PlanReviewView } from "./views/plan-review.ts";
import { Questionnaire } from "./views/questionnaire.ts";
import { QuestionsView } from "./views/questions-view.ts";
import { ResultReview } from "./views/result-review.ts";
import { TaskSelector } from "./views/task-selector.ts";
import { ViewQueue } from "./views/view-queue.ts";
import type { Widgets } from "./widgets.ts";

const warmUpDelayMs = 300;
const onlyShown = { onlyShows: true };
const requested = { isRequested: true };

export class PiTerminal implements Terminal, Dialogs {
  private readonly views: ViewQueue;
  private readonly editor: Editor;
  private readonly typing: Typing;
  private readonly alerts: Alerts;

  constructor(
    private readonly host: Host,
    private readonly widgets: Widgets,
  ) {
    this.typing = new Typing(host, widgets);
    this.views = new ViewQueue(host, this.typing, () => widgets.rows);
    this.editor = new Editor(host, this.typing);
    this.alerts = new Alerts(host);
    host.clock.after(warmUpDelayMs, warmUp);
  }

  fillEditor(text: string, onDiscarded?: () => void): Cancel {
    return this.editor.fill(text, onDiscarded);
  }

  isUserBusy(): boolean {
    return !this.editor.isEmpty() || this.typing.isTyping || !this.typing.editorHasFocus;
  }

  editFile(path: string): Promise<Refusal | undefined> {
    return editExternally(path, this.host, this.widgets.tui());
  }

  async showDocument(document: Document, markers = markerSets.unicode): Promise<void> {
    await this.views.open<boolean>(markers, (screen) => new DocumentView(screen, document), onlyShown);
  }

  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined> {
    return this.views.open<TaskPick>(
      menu.catalog.markers,
      (screen) => new TaskSelector(screen, menu, preview),
      requested,
    );
  }

  pickCommits(pages: CommitPages, markers: Markers): Promise<readonly Commit[] | undefined> {
    return this.views.open<readonly Commit[]>(markers, (screen) => new CommitBrowser(screen, pages), requested);
  }

  pickItems(offered: Offered, markers: Markers): Promise<readonly ChosenItem[] | undefined> {
    return this.views.open<readonly ChosenItem[]>(markers, (screen) => new Questionnaire(screen, offered));
  }

  showChanges(title: string, files: readonly FileDiff[], markers = markerSets.unicode): Promise<void> {
    return this.views.open<never>(markers, (screen) => new ChangesView(screen, title, files), onlyShown);
  }

  reviewResult(receipt: string, markers = markerSets.unicode): Promise<"diff" | "accept" | undefined> {
    return this.views.open<"diff" | "accept">(markers, (screen) => new ResultReview(screen, receipt));
  }

  reviewPlan(review: PlanReview, markers = markerSets.unicode): Promise<ReviewChoice | undefined> {
    return this.views.open<ReviewChoice>(markers, (screen) => new PlanReviewView(screen, review));
  }

  alert(text: string): void {
    const tui = this.host.isOpen ? this.widgets.tui() : undefined;
    if (tui) this.alerts.send(text, tui);
  }

  choose(title: string, options: readonly string[], details?: string): Promise<number | undefined> {
    return this.views.open<number>(markerSets.unicode, (screen) => new Picker(screen, title, options, details));
  }

  async confirm(
    question: string,
    details: Document = { format: "text", text: "" },
    options?: ConfirmOptions,
  ): Promise<boolean> {
    const answer = await this.views.open<boolean>(
      markerSets.unicode,
      (screen) => new DocumentView(screen, details, question, !options?.isRisky),
    );
    return answer ?? false;
  }

  async ask(questions: readonly Question[], isOutdated?: () => boolean): Promise<readonly string[] | undefined> {
    if (questions.length === 0) return [];
    return this.views.open<readonly string[]>(
      markerSets.unicode,
      (screen) => new QuestionsView(screen, questions, isOutdated),
    );
  }

  offer(offer: Offer): Cancel {
    return showOffer(offer, this.editor, this.typing, this.widgets, this.host.clock);
  }

  /** Hears each Esc, or the key that the user has bound in its place, that is not meant for a view or a dialog. */
  onInterrupt(listener: () => void): void {
    this.editor.onKey((key) => {
      if (matchesKey(key, "escape") || getKeybindings().matches(key, "app.interrupt")) listener();
    });
  }
}

/** Pi's first measurements of an emoji take some 30 ms, which would otherwise delay the first view. */
function warmUp(): void {
  for (const text of ["⚡", "► ⚡", "─ ⏎"]) visibleWidth(text);
  new Input();
}
