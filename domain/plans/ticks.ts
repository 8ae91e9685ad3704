import { doneMark, withoutLeadingMark, withoutTrailingMark } from "./done-marks.ts";
import type { FrontMatterTodo } from "./front-matter-todos.ts";
import { type Part, type Place, partsUnder, textAt } from "./outline.ts";
import type { PlanLine } from "./plan-lines.ts";

export interface Edit extends Place {
  /** What takes the place of that stretch. It may run on into the line's ending. */
  readonly text: string;
}

/** Whether a step is ticked, and the edits that would turn that around. */
export interface Tick {
  readonly isTicked: boolean;
  readonly toggle: readonly Edit[];
}

const tickedBox = /^(?:[xX☒]$|[✅✓✔☑]|\**(?:done|completed?|已?完成|完了|완료)\**$)/iu;

/** A step is ticked by its own box, by a mark on its title, or, with no box of its own, by all the boxes under it. */
export function tickOf(step: Part, lines: readonly PlanLine[], isLeadingMarkTick: boolean): Tick {
  const isTicked = (box: Place): boolean => tickedBox.test(textAt(lines, box));
  const boxes = step.box ? [step.box] : boxesUnder(step);
  // Sub-tasks go with their step if they are all as it is. Kiro marks an optional one with a star.
  const subtasks = step.box
    ? boxesUnder(step).filter((box) => !/^\]\\?\*(?: |$)/.test(textAt(lines, { ...box, from: box.to, to: box.to + 4 })))
    : [];
  const areBoxesTicked = boxes.length > 0 && boxes.every(isTicked);
  const unmarking = step.titlePlaces.flatMap((place, at) => {
    const written = textAt(lines, place);
    const text = bareTitle(written, at === 0 && isLeadingMarkTick);
    return text === written ? [] : { ...place, text };
  });
  if (areBoxesTicked || unmarking.length > 0) {
    const ticked = areBoxesTicked ? [...boxes, ...(subtasks.every(isTicked) ? subtasks : [])] : [];
    const emptying = ticked.map((box) => ({ ...box, text: emptyBox(textAt(lines, box)) }));
    return { isTicked: true, toggle: [...unmarking, ...emptying] };
  }

  // Boxes that are partly ticked stay as they are, or unticking could not bring them back.
  const fillable = step.box ? /^[ ☐~/>-]$/ : /^[ ☐]$/;
  const isStatusCell = (box: Place): boolean => step.kind === "row" && lines[box.line]?.text[box.to] !== "]";
  if (boxes.length > 0 && boxes.every((box) => fillable.test(textAt(lines, box)) && !isStatusCell(box))) {
    const empty = [...boxes, ...(subtasks.every((box) => fillable.test(textAt(lines, box))) ? subtasks : [])];
    return { isTicked: false, toggle: empty.map((box) => ({ ...box, text: textAt(lines, box) === "☐" ? "☒" : "x" })) };
  }
  return {
    isTicked: false,
    toggle: step.titlePlaces.slice(-1).map((end) => ({ ...end, from: end.to, text: doneMark })),
  };
}

function boxesUnder(step: Part): Place[] {
  return partsUnder(step).flatMap((part) => (part.kind === "row" ? [] : (part.box ?? [])));
}

/** A line of a title without its marks, however many it has. */
export function bareTitle(written: string, isLeadingMarkTick: boolean): string {
  let text = written;
  for (let marks = 0; marks < 3; marks++)
    text = withoutTrailingMark(isLeadingMarkTick ? withoutLeadingMark(text) : text);
  return text;
}

function emptyBox(ticked: string): string {
  if (ticked === "☒") return "☐";
  return /^[x✓✔]$/i.test(ticked) ? " " : "⬜";
}

/** A status other than "pending" is kept in a comment, so that unticking brings it back. */
export function tickOfTodo({ status, end, indent }: FrontMatterTodo, lines: readonly PlanLine[], ending: string): Tick {
  if (!status) {
    const text = `${" ".repeat(indent)}status: completed # was unset${ending}`;
    return { isTicked: false, toggle: [{ line: end, from: 0, to: 0, text }] };
  }
  const value = textAt(lines, status);
  if (!/^["']?(?:completed?|done)\b/i.test(value)) {
    return {
      isTicked: false,
      toggle: [{ ...status, text: value === "pending" ? "completed" : `completed # was ${value}` }],
    };
  }
  const [, before = "pending"] = /^completed # was (.+)$/.exec(value) ?? [];
  const removal = { line: status.line, from: 0, to: Infinity, text: "" };
  return { isTicked: true, toggle: [before === "unset" ? removal : { ...status, text: before }] };
}
