import { matchesKey, parseKey } from "@mariozechner/pi-tui";
import { addStep } from "../../../domain/chains/steps.ts";
import { isRefusal } from "../../../domain/refusal.ts";
import { namesOf } from "../../../domain/tasks/layer.ts";
import type { Menu } from "../../../domain/tasks/menu.ts";
import { categoryOf, runsAtOnce, type Task } from "../../../domain/tasks/task.ts";
import { fold, matcherFor, oneLine } from "../../../domain/text/plain-text.ts";
import type { TaskPick } from "../../../ports/ui.ts";
import { CursorList } from "./cursor-list.ts";
import { Filter } from "./filter.ts";
import { type ListLayout, ListView, minListRows } from "./list-view.ts";
import { PromptPreview } from "./prompt-preview.ts";
import { TaskTable } from "./task-table.ts";
import type { Meaning, Screen } from "./view.ts";

/** Picks one task, or builds a chain. */
export class TaskSelector extends ListView<Task, TaskPick> {
  private readonly filter = new Filter();
  private readonly preview: PromptPreview;
  private column: "task" | "order" = "task";
  private chain: readonly Task[] = [];
  private table: TaskTable | undefined;

  constructor(
    screen: Screen<TaskPick>,
    private readonly menu: Menu,
    private readonly promptOf: (task: Task) => Promise<string>,
  ) {
    super(screen, new CursorList({ headingOf: categoryOf, hasPinnedRow: true }));
    this.preview = new PromptPreview(screen);
    this.list.setItems(menu.listed);
    this.restartPreview();
  }

  override onKey(key: string): void {
    if (this.preview.onKey(key)) return;
    super.onKey(key);
    this.restartPreview();
  }

  meaningOf(text: string, run: string): Meaning {
    if (this.filter.text === "" && /^[1-9]$/.test(text)) return "hotkey";
    return this.matching(run).length > 0 ? "text" : "no-match";
  }

  override onWheel(distance: number): void {
    super.onWheel(distance);
    this.restartPreview();
  }

  dispose(): void {
    this.preview.restart();
  }

  protected layout(width: number): ListLayout<Task> {
    const { theme, markers } = this.screen;
    if (this.table?.width !== width) this.table = new TaskTable(this.screen, this.menu.listed, width);
    const table = this.table;
    const names = this.chain.map((task) => oneLine(task.name)).join(` ${markers.arrow} `);
    const chainLine = !table.orderColumn && names ? [theme.fg("success", ` ${names}`)] : [];
    return {
      header: [table.header(this.title("do-always", this.filter.text))],
      row: (task, isCurrent) =>
        table.row(task, {
          cursor: isCurrent ? this.column : undefined,
          order: this.chain.indexOf(task) + 1 || undefined,
        }),
      drawsCursor: true,
      empty: "No task matches",
      pinned: { label: `Run the chain (${this.chain.length})`, isEnabled: this.chain.length > 0 },
      below: (height) => [...chainLine, ...this.preview.render(width, this.previewHeight(height - chainLine.length))],
      hints: this.hints(),
    };
  }

  protected activate(clickedColumn?: number): void {
    if (clickedColumn !== undefined) {
      this.column = clickedColumn >= (this.table?.orderColumn ?? Number.POSITIVE_INFINITY) ? "order" : "task";
      this.restartPreview();
    }
    const task = this.list.current;
    if (!task && this.chain.length > 0) this.screen.close({ kind: "chain", steps: this.chain });
    else if (!task) this.problem = "The chain is empty. Add tasks in the ORDER column.";
    else if (this.column === "task") this.pick(task);
    else this.toggle(task);
  }

  protected onOtherKey(key: string): void {
    const isFiltering = this.filter.text !== "";
    const number = Number(parseKey(key)?.match(/^[1-9]$/)?.[0]);
    if (matchesKey(key, "left")) this.column = "task";
    else if (matchesKey(key, "right")) this.column = "order";
    else if (matchesKey(key, "ctrl+u")) this.chain = [];
    else if (matchesKey(key, "backspace") && !isFiltering) this.chain = this.chain.slice(0, -1);
    else if (number && !isFiltering) this.pick(this.menu.listed[number - 1]);
    else if (this.filter.onKey(key)) this.applyFilter();
  }

  /** The preview gets a third of the room, and whatever else the list has no use for. */
  private previewHeight(spare: number): number {
    const room = spare + Math.min(minListRows, this.list.rowCount);
    return Math.min(spare, Math.max(Math.floor(room / 3), room - this.list.rowCount));
  }

  private hints(): string[] {
    return [...this.hintsAtCursor(), "esc cancel", ...this.generalHints()];
  }

  /** While there is a filter, digits and Backspace edit it. */
  private generalHints(): string[] {
    const hasChain = this.chain.length > 0;
    if (this.filter.text !== "") return ["backspace edit filter", ...(hasChain ? ["ctrl+u clear chain"] : [])];
    if (hasChain) return ["backspace undo", "ctrl+u clear"];
    const last = Math.min(9, this.menu.listed.length);
    return last === 0 ? [] : [last === 1 ? "1 pick" : `1-${last} pick`, "type to filter"];
  }

  private hintsAtCursor(): string[] {
    const task = this.list.current;
    const { enter, left, right } = this.screen.markers;
    if (!task) return this.chain.length > 0 ? [`${enter} run chain`] : [];
    const canBeStep = this.chain.includes(task) || !isRefusal(addStep(this.chain, task));
    if (this.column === "task") return [`${enter} ${verbFor(task)}`, ...(canBeStep ? [`${right} chain`] : [])];
    if (!canBeStep) return [`${left} back`];
    return [`${enter} ${this.chain.includes(task) ? "remove" : "add to chain"}`, `${left} back`];
  }

  private pick(task: Task | undefined): void {
    if (task) this.screen.close({ kind: "task", task });
  }

  private toggle(task: Task): void {
    const chain = this.chain.includes(task) ? this.chain.filter((step) => step !== task) : addStep(this.chain, task);
    if (isRefusal(chain)) this.problem = chain.reason;
    else this.chain = chain;
  }

  /** The cursor goes to the best match by name, since a description that matches is a weaker sign. */
  private applyFilter(): void {
    const typed = fold(this.filter.text);
    const matches = matcherFor(typed);
    const tasks = this.matching(typed);
    const signs = [(name: string) => name === typed, (name: string) => name.startsWith(typed), matches];
    const places = signs.map((sign) => tasks.findIndex((task) => namesOf(task).some(sign)));
    this.list.setItems(
      tasks,
      places.find((place) => place >= 0),
    );
  }

  private matching(typed: string): readonly Task[] {
    const matches = matcherFor(typed);
    return this.menu.listed.filter((task) => matches([...namesOf(task), categoryOf(task), task.description].join(" ")));
  }

  private restartPreview(): void {
    const task = this.list.current;
    this.preview.restart(task && (() => this.promptOf(task)));
  }
}

function verbFor(task: Task): string {
  if (task.browser) return "browse";
  return runsAtOnce(task) ? "run" : "edit";
}
