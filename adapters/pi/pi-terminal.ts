import { getKeybindings, Input, matchesKey, visibleWidth } from "@mariozechner/pi-tui";
import type { FileDiff } from "../../domain/checkpoints/changes.ts";
import type { Commit } from "../../domain/commits.ts";
import type { PlanReview, ReviewChoice } from "../../domain/plans/review.ts";
import type { Offered } from "../../domain/proposals/state.ts";
import type { ChosenItem } from "../../domain/proposals/wording.ts";
import type { Refusal } from "../../domain/refusal.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import type { Task } from "../../domain/tasks/task.ts";
import { type Markers, markerSets } from "../../domain/text/markers.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { CommitPages, Dialogs, Document, Offer, TaskPick, Terminal } from "../../ports/ui.ts";
import { alertUser } from "./alert.ts";
import { Editor } from "./editor.ts";
import { editExternally } from "./external-editor.ts";
import type { Host } from "./host.ts";
import { showOffer } from "./offer-widget.ts";
import { CommitBrowser } from "./views/commit-browser.ts";
import { DocumentView } from "./views/document-view.ts";
import { Picker } from "./views/picker.ts";
import { Questionnaire } from "./views/questionnaire.ts";
import { TaskSelector } from "./views/task-selector.ts";
import { ViewQueue } from "./views/view-queue.ts";
import type { Widgets } from "./widgets.ts";

const warmUpDelayMs = 300;

export class PiTerminal implements Terminal, Dialogs {
  private readonly views: ViewQueue;
  private readonly editor: Editor;

  constructor(
    private readonly host: Host,
    private readonly widgets: Widgets,
  ) {
    this.views = new ViewQueue(host, () => widgets.rows);
    this.editor = new Editor(host, this.views, widgets);
    host.clock.after(warmUpDelayMs, warmUp);
  }

  fillEditor(text: string, onDiscarded?: () => void): Cancel {
    return this.editor.fill(text, onDiscarded);
  }

  isUserBusy(): boolean {
    return !this.editor.isEmpty() || !this.editor.hasFocus();
  }

  editFile(path: string): Promise<Refusal | undefined> {
    return editExternally(path, this.host, this.widgets.tui());
  }

  async showDocument(document: Document, markers = markerSets.unicode): Promise<void> {
    await this.editor.untilPause();
    await this.views.open<boolean>(markers, (screen) => new DocumentView(screen, document));
  }

  pickTasks(menu: Menu, preview: (task: Task) => Promise<string>): Promise<TaskPick | undefined> {
    return this.views.open<TaskPick>(menu.catalog.markers, (screen) => new TaskSelector(screen, menu, preview));
  }

  pickCommits(pages: CommitPages, markers: Markers): Promise<readonly Commit[] | undefined> {
    return this.views.open<readonly Commit[]>(markers, (screen) => new CommitBrowser(screen, pages));
  }

  async pickItems(offered: Offered, markers: Markers): Promise<readonly ChosenItem[] | undefined> {
    await this.editor.untilPause();
    return this.views.open<readonly ChosenItem[]>(markers, (screen) => new Questionnaire(screen, offered));
  }

  showChanges(title: string, files: readonly FileDiff[], markers?: Markers): Promise<void> {
    const text = [title, ...files.map(({ path, patch }) => `${path}\n${patch}`)].join("\n\n");
    return this.showDocument({ format: "diff", text }, markers);
  }

  async reviewResult(receipt: string): Promise<"diff" | "accept" | undefined> {
    const index = await this.choose("Needs review", ["Show the diff", "Accept"], receipt);
    return index === undefined ? undefined : (["diff", "accept"] as const)[index];
  }

  async reviewPlan({ title, text, check, options, note, comments }: PlanReview): Promise<ReviewChoice> {
    const builds = await this.confirm(`Build "${title}"?`, { format: "markdown", text });
    return { kind: builds ? "build" : "keep-planning", check, options, note, comments };
  }

  alert(text: string): void {
    if (this.host.isOpen) alertUser(text, this.widgets.tui());
  }

  choose(title: string, options: readonly string[], details?: string): Promise<number | undefined> {
    return this.views.open<number>(markerSets.unicode, (screen) => new Picker(screen, title, options, details));
  }

  async confirm(question: string, details: Document = { format: "text", text: "" }): Promise<boolean> {
    await this.editor.untilPause();
    const answer = await this.views.open<boolean>(
      markerSets.unicode,
      (screen) => new DocumentView(screen, details, question),
    );
    return answer ?? false;
  }

  offer(offer: Offer): Cancel {
    return showOffer(offer, this.editor, this.widgets, this.host.clock);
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
