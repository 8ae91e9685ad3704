import type { LineShape } from "./line-shapes.ts";
import type { Place } from "./outline.ts";
import type { PlanLine } from "./plan-lines.ts";
import { ordinalOf, wordsOf } from "./step-titles.ts";
import { stepWord } from "./title-words.ts";

interface Cell extends Place {
  readonly text: string;
}

const statusColumn = /^(?:status|state|done|completed?|estado|statut|статус|状态|状態|상태)$/;
const titleColumn = /^(?:task|step|action|title|name|description|what|work|change|任务|タスク|内容|작업)/;

/** The rows of each table that numbers them or has a column of tasks, by line. */
export function tableRows(lines: readonly PlanLine[]): Map<number, LineShape> {
  const rows = new Map<number, LineShape>();
  let columns: string[] | undefined;
  for (const [line, { text, isLiteral }] of lines.entries()) {
    if (isLiteral || !text.includes("|")) columns = undefined;
    else if (/^[\s|:-]+$/.test(text))
      columns = cellsOf(lines[line - 1]?.text ?? "", line).map((cell) => wordsOf(cell.text));
    else if (columns) {
      const row = rowOf(cellsOf(text, line), columns);
      if (row) rows.set(line, row);
    }
  }
  return rows;
}

function rowOf(cells: readonly Cell[], columns: readonly string[]): LineShape | undefined {
  const boxed = cells.find(({ text }) => /^\[[ xX]\]$/.test(text));
  const status = boxed ?? cells.find((_, at) => statusColumn.test(columns[at] ?? ""));
  const [first] = cells.filter((cell) => cell !== status);
  const ordinal = first && ordinalOf(first.text);
  const worded = cells.filter(
    (cell) => cell !== status && cell.text !== "" && !(cell === first && ordinal?.rest === ""),
  );
  const title = worded.find((cell) => titleColumn.test(columns[cells.indexOf(cell)] ?? "")) ?? worded[0];
  if (!title || !(ordinal || boxed || stepWord.test(columns[0] ?? ""))) return undefined;
  const box = boxed ? { ...boxed, from: boxed.from + 1, to: boxed.to - 1 } : status;
  return { kind: "row", rank: 0, title, box, listNumber: Number.parseInt(ordinal?.number ?? "", 10) || 0 };
}

function cellsOf(text: string, line: number): Cell[] {
  return [...text.matchAll(/(?:\\\||[^|])+/g)]
    .filter(({ index, 0: cell }) => index > 0 || cell.trim() !== "")
    .slice(0, 30)
    .map(({ index, 0: cell }) => {
      const from = index + cell.length - cell.trimStart().length;
      return { line, from, to: from + cell.trim().length, text: cell.trim() };
    });
}
