import { matchesKey, parseKey } from "@mariozechner/pi-tui";
import { addStep } from "../../../domain/chains/steps.ts";
import { isRefusal } from "../../../domain/refusal.ts";
import type { Menu } from "../../../domain/tasks/menu.ts";
import { categoryOf, runsAtOnce, type Task } from "../../../domain/tasks/task.ts";
import { matcherFor, oneLine } from "../../../domain/text/plain-text.ts";
import type { TaskPick } from "../../../ports/ui.ts";
import { CursorList } from "./cursor-list.ts";
import { Filter } from "./filter.ts";
import { PromptPreview } from "./prompt-preview.ts";
import { TaskTable } from "./task-table.ts";
import { fit, hintLine, rule, type Screen, type View } from "./view.ts";

const minListRows = 3;
const bordersFromHeight = 12;

/** Picks one task, or builds a chain. */
export class TaskSelector implements View {
  private readonly list = new CursorList<Task>({ headingOf: categoryOf, hasPinnedRow: true });
  private readonly filter = new Filter();
  private readonly preview: PromptPreview;
  private column: "task" | "order" = "task";
  private chain: readonly Task[] = [];
  private problem: string | undefined;
  private table: TaskTable | undefined;
  /** For each line of the last render, the list index that a click on it goes to. */
  private clickTargets: readonly (number | undefined)[] = [];

  constructor(
    private readonly screen: Screen<TaskPick>,
    private readonly menu: Menu,
    private readonly promptOf: (task: Task) => Promise<string>,
  ) {
    this.preview = new PromptPreview(screen);
    this.list.setItems(menu.listed);
    this.afterInput();
  }

  onKey(key: string): void {
    if (this.preview.onKey(key)) return;
    this.problem = undefined;
    const isFiltering = this.filter.text !== "";
    const number = Number(parseKey(key)?.match(/^[1-9]$/)?.[0]);
    if (matchesKey(key, "escape") || matchesKey(key, "ctrl+c")) this.screen.close();
    else if (matchesKey(key, "enter")) this.activate();
    else if (matchesKey(key, "left")) this.column = "task";
    else if (matchesKey(key, "right")) this.column = "order";
    else if (matchesKey(key, "ctrl+u")) this.chain = [];
    else if (matchesKey(key, "backspace") && !isFiltering) this.chain = this.chain.slice(0, -1);
    else if (number && !isFiltering) this.pick(this.menu.listed[number - 1]);
    else if (!this.list.onKey(key) && this.filter.onKey(key)) this.applyFilter();
    this.afterInput();
  }

  onWheel(distance: number): void {
    this.list.moveBy(Math.sign(distance));
    this.afterInput();
  }

  onClick(column: number, row: number): void {
    const index = this.clickTargets[row];
    if (index === undefined) return;
    this.problem = undefined;
    this.list.moveTo(index);
    this.column = column >= (this.table?.orderColumn ?? Number.POSITIVE_INFINITY) ? "order" : "task";
    this.activate();
    this.afterInput();
  }

  dispose(): void {
    this.preview.restart();
  }

  render(width: number, height: number): readonly string[] {
    const { theme, markers } = this.screen;
    if (this.table?.width !== width) this.table = new TaskTable(this.screen, this.menu.listed, width);
    const table = this.table;
    const border = height >= bordersFromHeight ? [rule(this.screen, width)] : [];
    const chainNames = this.chain.map((task) => oneLine(task.name)).join(` ${markers.arrow} `);
    const chainLine =
      !table.orderColumn && chainNames ? [theme.fg("success", fit(` ${chainNames}`, width, markers))] : [];
    const room = height - 2 * border.length - chainLine.length - 3;
    const preview = this.preview.render(width, room - Math.min(minListRows, this.list.rowCount));

    const rows = this.list.visibleRows(room - preview.length);
    const lines = rows.map((row) =>
      "heading" in row
        ? theme.bold(theme.fg("muted", fit(` ${oneLine(row.heading)}`, width, markers)))
        : table.row(row.item, {
            cursor: row.item === this.list.current ? this.column : undefined,
            order: this.chain.indexOf(row.item) + 1 || undefined,
          }),
    );
    if (rows.length === 0) lines.push(theme.fg("muted", "  No task matches"));
    const above = [...border, table.header(this.title())];
    this.clickTargets = [
      ...above.map(() => undefined),
      ...lines.map((_line, index) => rows[index]).map((row) => (row && "index" in row ? row.index : undefined)),
      Number.POSITIVE_INFINITY,
    ];
    return [...above, ...lines, this.runRow(), ...chainLine, ...preview, this.footer(width), ...border];
  }

  private title(): string {
    const { theme } = this.screen;
    const { text } = this.filter;
    const title = text === "" ? theme.bold(theme.fg("accent", "do-always")) : `${theme.fg("muted", "Filter:")} ${text}`;
    return ` ${title} ${theme.fg("dim", this.list.position)}`;
  }

  private runRow(): string {
    const { theme, markers } = this.screen;
    const pointer = this.list.isOnPinnedRow ? theme.fg("accent", markers.cursor) : " ";
    return `${pointer} ${theme.fg(this.chain.length > 0 ? "success" : "dim", `Run the chain (${this.chain.length})`)}`;
  }

  private footer(width: number): string {
    const { theme, markers } = this.screen;
    if (this.problem) return theme.fg("warning", fit(` ${oneLine(this.problem)}`, width, markers));
    const task = this.list.current;
    const { enter, left, right } = markers;
    const here = !task
      ? [`${enter} run chain`]
      : this.column === "order"
        ? [`${enter} ${this.chain.includes(task) ? "remove" : "add to chain"}`, `${left} back`]
        : [`${enter} ${runsAtOnce(task) || task.browser ? "run" : "edit"}`, `${right} chain`];
    const more = this.chain.length > 0 ? ["backspace undo", "ctrl+u clear"] : ["1-9 pick", "type to filter"];
    return hintLine(this.screen, [...here, "esc cancel", ...more], width);
  }

  private activate(): void {
    const task = this.list.current;
    if (!task && this.chain.length > 0) this.screen.close({ kind: "chain", steps: this.chain });
    else if (!task) this.problem = "The chain is empty. Add tasks in the ORDER column.";
    else if (this.column === "task") this.pick(task);
    else this.toggle(task);
  }

  private pick(task: Task | undefined): void {
    if (task) this.screen.close({ kind: "task", task });
  }

  private toggle(task: Task): void {
    const chain = this.chain.includes(task) ? this.chain.filter((step) => step !== task) : addStep(this.chain, task);
    if (isRefusal(chain)) this.problem = chain.reason;
    else this.chain = chain;
  }

  /** The cursor goes to the first match by name, since a description that matches is a weaker sign. */
  private applyFilter(): void {
    const matches = matcherFor(this.filter.text);
    const namesOf = (task: Task): string => [task.name, ...(task.aliases ?? [])].join(" ");
    const tasks = this.menu.listed.filter((task) =>
      matches(`${namesOf(task)} ${categoryOf(task)} ${task.description ?? ""}`),
    );
    this.list.setItems(
      tasks,
      tasks.findIndex((task) => matches(namesOf(task))),
    );
  }

  private afterInput(): void {
    const task = this.list.current;
    this.preview.restart(task && (() => this.promptOf(task)));
  }
}
