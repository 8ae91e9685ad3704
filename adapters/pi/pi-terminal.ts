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
import { loadViews, ViewQueue } from "./views/view-queue.ts";
import type { Widgets } from "./widgets.ts";

const warmUpDelayMs = 300;
const onlyShown = { onlyShows: true };
const requested = { isRequested: true };

export class PiTerminal implements Terminal, Dialogs {
  private readonly queue: ViewQueue;
  private readonly editor: Editor;
  private readonly typing: Typing;
  private readonly alerts: Alerts;

  constructor(
    private readonly host: Host,
    private readonly widgets: Widgets,
  ) {
    this.typing = new Typing(host, widgets);
    this.queue = new ViewQueue(host, this.typing, () => widgets.rows);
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
    await this.queue.open<boolean>(markers, (screen, views) => new views.DocumentView(screen, document), onlyShown);
  }

  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined> {
    return this.queue.open<TaskPick>(
      menu.catalog.markers,
      (screen, views) => new views.TaskSelector(screen, menu, preview),
      requested,
    );
  }

  pickCommits(pages: CommitPages, markers: Markers): Promise<readonly Commit[] | undefined> {
    return this.queue.open<readonly Commit[]>(
      markers,
      (screen, views) => new views.CommitBrowser(screen, pages),
      requested,
    );
  }

  pickItems(offered: Offered, markers: Markers): Promise<readonly ChosenItem[] | undefined> {
    return this.queue.open<readonly ChosenItem[]>(markers, (screen, views) => new views.Questionnaire(screen, offered));
  }

  showChanges(title: string, files: readonly FileDiff[], markers = markerSets.unicode): Promise<void> {
    return this.queue.open<never>(markers, (screen, views) => new views.ChangesView(screen, title, files), onlyShown);
  }

  reviewResult(receipt: string, markers = markerSets.unicode): Promise<"diff" | "accept" | undefined> {
    return this.queue.open<"diff" | "accept">(markers, (screen, views) => new views.ResultReview(screen, receipt));
  }

  reviewPlan(review: PlanReview, markers = markerSets.unicode): Promise<ReviewChoice | undefined> {
    return this.queue.open<ReviewChoice>(markers, (screen, views) => new views.PlanReviewView(screen, review));
  }

  alert(text: string): void {
    const tui = this.host.isOpen ? this.widgets.tui() : undefined;
    if (tui) this.alerts.send(text, tui);
  }

  choose(title: string, options: readonly string[], details?: string): Promise<number | undefined> {
    return this.queue.open<number>(
      markerSets.unicode,
      (screen, views) => new views.Picker(screen, title, options, details),
    );
  }

  async confirm(
    question: string,
    details: Document = { format: "text", text: "" },
    options?: ConfirmOptions,
  ): Promise<boolean> {
    const answer = await this.queue.open<boolean>(
      markerSets.unicode,
      (screen, views) => new views.DocumentView(screen, details, question, !options?.isRisky),
    );
    return answer ?? false;
  }

  async ask(questions: readonly Question[], isOutdated?: () => boolean): Promise<readonly string[] | undefined> {
    if (questions.length === 0) return [];
    return this.queue.open<readonly string[]>(
      markerSets.unicode,
      (screen, views) => new views.QuestionsView(screen, questions, isOutdated),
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

/** Pi's first measurements of an emoji take some 30 ms, which would otherwise delay the first view, as would loading it. */
function warmUp(): void {
  for (const text of ["⚡", "► ⚡", "─ ⏎"]) visibleWidth(text);
  new Input();
  loadViews().catch(() => undefined);
}
