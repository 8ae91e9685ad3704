import type { FileDiff } from "../../domain/checkpoints/changes.ts";
import type { Commit } from "../../domain/commits.ts";
import type { PlanReview, ReviewChoice } from "../../domain/plans/review.ts";
import type { Offered } from "../../domain/proposals/state.ts";
import type { ChosenItem } from "../../domain/proposals/wording.ts";
import type { Question } from "../../domain/questions/questions.ts";
import type { Refusal } from "../../domain/refusal.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import type { Line } from "../../domain/text/line.ts";
import type { Cancel } from "../../ports/clock.ts";
import type {
  CommitPages,
  ConfirmOptions,
  Dialogs,
  Document,
  Level,
  Offer,
  TaskPick,
  Terminal,
  Ui,
} from "../../ports/ui.ts";

type Answer<Value> = Value | Promise<Value>;

/** Keeps what a user would see. */
export class MemoryUi implements Ui {
  readonly notices: { readonly message: string; readonly level: Level }[] = [];
  readonly widgets = new Map<string, readonly string[]>();
  readonly statuses = new Map<string, string | undefined>();

  constructor(
    readonly dialogs?: MemoryDialogs,
    readonly terminal?: MemoryTerminal,
  ) {}

  notify(message: string, level: Level): void {
    this.notices.push({ message, level });
  }

  setWidget(name: string, lines: readonly Line[] | undefined): void {
    const texts = lines?.map(({ text }) => text);
    if (texts) this.widgets.set(name, texts);
    else this.widgets.delete(name);
  }

  setStatus(name: string, text: string | undefined): void {
    this.statuses.set(name, text);
  }
}

/** Until its answers are replaced, this user takes the first option and says yes, to risky questions too. */
export class MemoryDialogs implements Dialogs {
  /** Each question, with its details. */
  readonly asked: string[] = [];
  /** The questions that were asked with No selected. */
  readonly risky: string[] = [];
  openOffer: Offer | undefined;
  chooses: (options: readonly string[]) => Answer<number | undefined> = () => 0;
  confirms: () => Answer<boolean> = () => true;
  answers: (questions: readonly Question[]) => Answer<readonly string[] | undefined> = (questions) =>
    questions.map(({ options }) => options[0]?.label ?? "");

  async choose(title: string, options: readonly string[], details = ""): Promise<number | undefined> {
    this.asked.push(`${title}\n${details}`);
    return this.chooses(options);
  }

  async confirm(question: string, details?: Document, options?: ConfirmOptions): Promise<boolean> {
    if (options?.isRisky) this.risky.push(question);
    this.asked.push(`${question}\n${details?.text ?? ""}`);
    return this.confirms();
  }

  async ask(questions: readonly Question[]): Promise<readonly string[] | undefined> {
    this.asked.push(...questions.map(({ text, options }) => [text, ...options.map(({ label }) => label)].join("\n")));
    return this.answers(questions);
  }

  offer(offer: Offer): Cancel {
    this.openOffer = offer;
    return () => {
      if (this.openOffer === offer) this.openOffer = undefined;
    };
  }
}

/** Until its views are replaced, this user dismisses each one. */
export class MemoryTerminal implements Terminal {
  editor = "";
  readonly documents: string[] = [];
  readonly changes: { readonly title: string; readonly files: readonly FileDiff[] }[] = [];
  readonly alerts: string[] = [];
  editFile: (path: string) => Promise<Refusal | undefined> = async () => undefined;
  pickTasks: (menu: Menu) => Promise<TaskPick | undefined> = async () => undefined;
  pickCommits: (pages: CommitPages) => Promise<readonly Commit[] | undefined> = async () => undefined;
  pickItems: (offered: Offered) => Promise<readonly ChosenItem[] | undefined> = async () => undefined;
  reviewResult: (receipt: string) => Promise<"diff" | "accept" | undefined> = async () => undefined;
  reviewPlan: (review: PlanReview) => Promise<ReviewChoice | undefined> = async () => undefined;
  private onDiscarded: (() => void) | undefined;

  fillEditor(text: string, onDiscarded?: () => void): Cancel {
    this.clearEditor();
    this.editor = text;
    this.onDiscarded = onDiscarded;
    return () => {
      if (this.onDiscarded === onDiscarded) this.onDiscarded = undefined;
    };
  }

  clearEditor(): void {
    this.editor = "";
    this.onDiscarded?.();
  }

  isUserBusy(): boolean {
    return this.editor !== "";
  }

  async showDocument({ text }: Document): Promise<void> {
    this.documents.push(text);
  }

  async showChanges(title: string, files: readonly FileDiff[]): Promise<void> {
    this.changes.push({ title, files });
  }

  alert(text: string): void {
    this.alerts.push(text);
  }
}
