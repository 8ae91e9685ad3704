import { visibleWidth } from "@mariozechner/pi-tui";
import { runsAtOnce, type Task } from "../../../domain/tasks/task.ts";
import { oneLine } from "../../../domain/text/plain-text.ts";
import { cut, fit, type Screen } from "./view.ts";

export interface RowState {
  readonly cursor: "task" | "order" | undefined;
  /** The task's place in the chain, from 1. */
  readonly order: number | undefined;
}

const gutterWidth = 2;
const orderWidth = 7;
const narrowBelow = 50;
const minDescriptionWidth = 12;

/** Lays tasks out in columns for one width: number, name with its marks, description and ORDER. */
export class TaskTable {
  /** Where the ORDER column starts. A narrow table has none. */
  readonly orderColumn: number | undefined;
  private readonly numberWidth: number;
  private readonly nameWidth: number;
  private readonly descriptionWidth: number;

  constructor(
    private readonly screen: Screen<never>,
    private readonly tasks: readonly Task[],
    readonly width: number,
  ) {
    const widest = (text: (task: Task) => string): number =>
      tasks.reduce((most, task) => Math.max(most, visibleWidth(oneLine(text(task)))), 0);
    const isNarrow = width < narrowBelow;
    this.numberWidth = `${tasks.length}. `.length;
    const room = width - gutterWidth - this.numberWidth - (isNarrow ? 0 : orderWidth);
    this.nameWidth = Math.min(room, Math.max(24, widest((task) => task.name + this.marks(task)) + 2));
    const left = room - this.nameWidth;
    this.descriptionWidth =
      left < minDescriptionWidth ? 0 : Math.min(left, widest((task) => task.description ?? "") + 1);
    this.orderColumn = isNarrow ? undefined : gutterWidth + this.numberWidth + this.nameWidth + this.descriptionWidth;
  }

  /** The line above the rows, with the column's name at its end. */
  header(text: string): string {
    const { theme, markers } = this.screen;
    return fit(text, this.orderColumn ?? this.width, markers) + (this.orderColumn ? theme.fg("muted", "  ORDER") : "");
  }

  row(task: Task, { cursor, order }: RowState): string {
    const { theme, markers } = this.screen;
    const pointer = (isHere: boolean): string => (isHere ? theme.fg("accent", `${markers.cursor} `) : "  ");
    const place = order ? theme.fg("success", `[${order}]`) : theme.fg("dim", ` ${markers.unchosen} `);
    const description = fit(oneLine(task.description ?? ""), this.descriptionWidth, markers);
    const cells = [
      pointer(cursor === "task" || (cursor === "order" && !this.orderColumn)),
      theme.fg("dim", `${this.tasks.indexOf(task) + 1}. `.padStart(this.numberWidth)),
      this.name(task, cursor !== undefined),
      theme.fg("muted", description),
      this.orderColumn ? ` ${pointer(cursor === "order")}${place}` : "",
    ].join("");
    // Cutting text ends it with a full reset, which would end the highlight too.
    return cursor ? theme.bg("selectedBg", cells.replaceAll("\x1b[0m", "")) : cells;
  }

  /** A long name is cut before its marks are. */
  private name(task: Task, isCurrent: boolean): string {
    const { theme, markers } = this.screen;
    const marks = this.marks(task);
    const name = cut(oneLine(task.name), this.nameWidth - visibleWidth(marks), markers);
    return fit((isCurrent ? theme.fg("accent", name) : name) + theme.fg("warning", marks), this.nameWidth, markers);
  }

  private marks(task: Task): string {
    const project = this.width < narrowBelow ? " (p)" : " (project)";
    return (runsAtOnce(task) ? ` ${this.screen.markers.autoRun}` : "") + (task.origin === "project" ? project : "");
  }
}
