import { checkAt } from "./check-lines.ts";
import { withoutLeadingMark, withoutTrailingMark } from "./done-marks.ts";
import type { Place } from "./outline.ts";
import type { PlanLine } from "./plan-lines.ts";
import { ordinalOf } from "./step-titles.ts";
import { stepWord } from "./title-words.ts";
import { topicOf } from "./topics.ts";

/** What a line begins. A label serves as a heading without being one; a lead-in is a sentence before a list. */
export interface LineShape {
  readonly kind: "heading" | "label" | "lead-in" | "item" | "row";
  readonly rank: number;
  readonly title: Place;
  readonly box?: Place;
  readonly listNumber?: number;
}

/** Below the six levels of headings. "**Files:**" belongs to the "**Step 1**" above it, and "**Risks**" does not. */
const ranks = { label: 7, numberedLabel: 8, leadIn: 9 };
const boxPattern = /^(?:\[([ xX✓✔~/>-])\](?![(:[])(?:\\?\*(?= ))?|[☐☒])\s*/;
const itemMarker = /^\s*(?:[-*+•◦]\s+|(\d{1,9})(?:[.)]\s+|[、．]\s*)|(?=[☐☒]|\[[ xX]\] ))/;

export function shapeOf(lines: readonly PlanLine[], line: number): LineShape | undefined {
  const text = lines[line]?.text.trimEnd() ?? "";
  const [heading, hashes = ""] = /^\s{0,3}(#{1,6})(?:\s+|(?<=##)(?=\p{L}))/u.exec(text) ?? [];
  if (heading) {
    const unclosed = text.replace(/ #{1,6}$/, "").trimEnd();
    return { kind: "heading", rank: hashes.length, ...boxAndTitle(unclosed, line, heading.length) };
  }

  const [marker, number] = itemMarker.exec(text) ?? [];
  const isCheck = checkAt(lines, line) !== undefined;
  if (marker !== undefined) {
    const item: LineShape = { kind: "item", rank: 0, ...boxAndTitle(text, line, marker.length) };
    return number ? { ...item, listNumber: Number(number) } : unlessRuleOrCheck(item, text, isCheck);
  }
  if (isCheck || /^\s*[>|<│├└]/.test(text)) return undefined;
  const bare = withoutLeadingMark(withoutTrailingMark(text.trimStart()));
  const standsAlone = !lines[line - 1]?.text.trim() || checkAt(lines, line - 1) !== undefined;
  const shape = underlined(bare, lines[line + 1]?.text ?? "", standsAlone) ?? labelOf(bare, standsAlone);
  return shape && { ...shape, ...boxAndTitle(text, line, text.length - text.trimStart().length) };
}

function unlessRuleOrCheck(item: LineShape, text: string, isCheck: boolean): LineShape | undefined {
  return /^[-*\s]*$/.test(text) || (isCheck && !item.box) ? undefined : item;
}

function boxAndTitle(text: string, line: number, from: number): Pick<LineShape, "title" | "box"> {
  const [box = "", inBrackets] = boxPattern.exec(text.slice(from)) ?? [];
  const at = inBrackets ? from + 1 : from;
  return {
    title: { line, from: from + box.length, to: text.length },
    box: box ? { line, from: at, to: at + 1 } : undefined,
  };
}

/** Dashes below a sentence are a rule that someone did not set apart. */
function underlined(text: string, below: string, standsAlone: boolean): Pick<LineShape, "kind" | "rank"> | undefined {
  if (!/\p{L}/u.test(text)) return undefined;
  if (/^={3,}\s*$/.test(below)) return { kind: "heading", rank: 1 };
  return standsAlone && /^-{3,}\s*$/.test(below) && !/[.*`]$|^[a-z_-]+: /.test(text)
    ? { kind: "heading", rank: 2 }
    : undefined;
}

function labelOf(text: string, standsAlone: boolean): Pick<LineShape, "kind" | "rank"> | undefined {
  const ordinal = ordinalOf(text);
  const isBold = /^\*\*[^*]+\*\*(?::| ?\([^()]*\):?)?$/.test(text);
  const endsNumber = /^[^:：]{1,24}(?:\d\w?|\p{Script=Han}|단계|\b[A-Z])\**(?: ?[:：]|\. | [—–-] )/u.test(text);
  // Spec-kit's "T001" needs no punctuation after it.
  const isStepLine = ordinal && stepWord.test(ordinal.word) && (endsNumber || /^T\d{3} /.test(text));
  if (isStepLine || (ordinal && (isBold || /^\*\*\d+[.)]/.test(text))))
    return { kind: "label", rank: ranks.numberedLabel };
  if (/[:：]\**$/.test(text.slice(-4)) || /[?？]$/.test(text)) return { kind: "lead-in", rank: ranks.leadIn };
  const isPastedHeading = standsAlone && /^[\p{L} ]{1,30}$/u.test(text) && topicOf(text) !== undefined;
  return isBold || isPastedHeading ? { kind: "label", rank: ranks.label } : undefined;
}
