import { withoutTrailingMark } from "./done-marks.ts";

const checkLabel =
  /^(?:(?:[-*+•]|\d{1,9}[.)])\s+(?:\[.\]\s+)?)?[*_]{0,2}(?:(?:final|build) )?(?:check|verify)( \(escaped\))?[*_]{0,2} ?[:：][*_]{0,2}\s*(?=`)/i;

/** The command of a line that holds a check's label, one piece of code and nothing else. */
export function commandOn(line: string): string | undefined {
  const [label, isEscaped] = checkLabel.exec(line.trim()) ?? [];
  if (!label) return undefined;
  const span = withoutTrailingMark(line.trim())
    .slice(label.length)
    .replace(/(?:\*\*)?[.。]?$/, "");
  const [fence, ...runs] = span.match(/`+/g) ?? [];
  if (!fence || !span.endsWith("`") || runs.indexOf(fence) !== runs.length - 1) return undefined;
  const code = span.slice(fence.length, -fence.length).trim();
  return (isEscaped ? unescaped(code) : code) || undefined;
}

export function checkLine(command: string): string {
  // Code on one line can hold neither a line break nor spaces at its ends.
  const isPlain = command === command.trim() && !/[\r\n]/.test(command);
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
