import {
  couldBeCommand,
  expectsFailure,
  expectsSuccess,
  isBareCommand,
  isPlainlyCommand,
  namesSomething,
  runsByItself,
} from "./check-commands.ts";
import { withoutTrailingMark } from "./done-marks.ts";
import type { PlanLine } from "./plan-lines.ts";

export interface Check {
  readonly command: string;
  readonly line: number;
  /** The line after its last. */
  readonly end: number;
  /** It goes on to ask for something else, which would be lost if it were replaced. */
  readonly saysMore?: boolean;
}

const checkLabel =
  /^(?:(?:[-*+•]|\d{1,9}[.)])\s+(?:\[.\]\s+)?)?[*_]{0,2}(?:(?:final|build) )?(check|verify|verification)( \(escaped\))?[*_]{0,2} ?[:：][*_]{0,2}\s*/i;
/** A longer line is a paragraph, unless it is all code. */
const maxSentenceLength = 500;

/** The check that starts on this line, if one does. */
export function checkAt(lines: readonly PlanLine[], line: number): Check | undefined {
  const text = lines[line]?.text.trim() ?? "";
  const [label, word = "", isEscaped] = checkLabel.exec(text) ?? [];
  if (!label) return undefined;
  const rest = withoutTrailingMark(text)
    .slice(label.length)
    .replace(/(?:\*\*)?[.。]?$/, "");
  if (rest === "") return fencedCheck(lines, line);
  const code = onlyCode(rest);
  const place = { line, end: line + 1 };
  if (!code || /verification/i.test(word)) {
    const check = rest.length <= maxSentenceLength ? (bareCheck(text, rest) ?? checkInSentence(rest)) : undefined;
    return check && { ...check, ...place };
  }
  const command = isEscaped ? unescaped(code) : code;
  return command && (isEscaped || !namesSomething(code)) ? { command, ...place } : undefined;
}

function bareCheck(line: string, rest: string): Pick<Check, "command"> | undefined {
  // The full stop may be part of the command, as in "ruff check .".
  const command = /[\s.]\.$/.test(line) ? `${rest}.` : rest;
  return isBareCommand(command) && runsByItself(command) ? { command } : undefined;
}

function onlyCode(span: string): string | undefined {
  const [fence, ...runs] = span.match(/`+/g) ?? [];
  if (!fence || !span.startsWith("`") || !span.endsWith("`") || runs.indexOf(fence) !== runs.length - 1)
    return undefined;
  return span.slice(fence.length, -fence.length).trim();
}

/** "`npm test` passes", "run `make lint` and `make`", "`shop ping` (should print ok)". */
function checkInSentence(sentence: string): Pick<Check, "command" | "saysMore"> | undefined {
  const [, run, list = "", gap = "", remark = ""] =
    /^(run )?(`[^`]+`(?:(?:,? and|,? then|,| &&| \+) `[^`]+`)*)([\s*(（—–→>=:,;-]*)(.*)$/i.exec(sentence) ?? [];
  const commands = list.split("`").flatMap((text, at) => (at % 2 === 1 ? text.trim() : []));
  // As the subject of a sentence, code is as often the name of a test or a function.
  const isCommand = run || /[(（—–→-]/.test(gap) ? couldBeCommand : isPlainlyCommand;
  const command = commands.every((code) => isCommand(code) && runsByItself(code)) ? allOf(commands) : undefined;
  if (!command || (remark !== "" && !expectsSuccess(remark))) return undefined;
  return { command, saysMore: /[,;.] | and |[，；。]/.test(remark) };
}

/** A label on a line of its own, then a block of code with one line in it. */
function fencedCheck(lines: readonly PlanLine[], line: number): Check | undefined {
  const textOf = (at: number): string => lines[at]?.text.trim() ?? "";
  const nextAfter = (at: number): number => (textOf(at + 1) === "" ? at + 2 : at + 1);
  const start = nextAfter(line);
  const [, fence, shell] = /^(`{3,}|~{3,}) ?(?:(sh|bash|zsh|shell)|console)?$/i.exec(textOf(start)) ?? [];
  if (!fence || textOf(start + 2) !== fence) return undefined;
  const command = textOf(start + 1).replace(/^\$ /, "");
  const isCommand = shell ? /^[^#]/.test(command) && !namesSomething(command) : isPlainlyCommand(command);
  const [, comment = ""] = command.split(" # ");
  const below = textOf(nextAfter(start + 2));
  const outcome = /^[\s*_-]*(?:expect|should|(?:it|this) (?:should|must))/i.test(below) ? below : "";
  const isCheck = isCommand && runsByItself(command) && !expectsFailure(`${comment} ${outcome}`);
  return isCheck ? { command, line, end: start + 3 } : undefined;
}

export function checkLine(command: string): string {
  // Code on one line can hold neither a line break nor spaces at its ends, and a file's name alone is prose.
  const isPlain = command === command.trim() && !/[\r\n]/.test(command) && !namesSomething(command);
  const code = isPlain ? command : JSON.stringify(command);
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const gap = longestRun > 0 ? " " : "";
  return `${isPlain ? "Check" : "Check (escaped)"}: ${fence}${gap}${code}${gap}${fence}`;
}

/** One command that passes only if all of them do. */
export function allOf(commands: readonly string[]): string | undefined {
  return commands.length > 1 ? commands.map(isolated).join(" && ") : commands[0];
}

/** In a subshell, if the command could hide another's failure or change the folder that the next one runs in. */
function isolated(command: string): string {
  if (/[#\n]/.test(command)) return `(${command}\n)`;
  return /;|\|\||&$|\bcd\s/.test(command) ? `( ${command} )` : command;
}

function unescaped(code: string): string | undefined {
  try {
    return code.startsWith('"') ? JSON.parse(code) : undefined;
  } catch {
    return undefined;
  }
}
