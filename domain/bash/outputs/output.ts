// What is known of a line that a command prints. This decides whether `$(…)`, `xargs` and `read` could hand an option
// to the next program: a list of files cannot, a file's contents can.

import type { Arguments, Usage } from "../program.ts";
import { anyText, blur, isKnown, someNames } from "../unknowns.ts";
import { parseArguments } from "../usage.ts";

export interface Run {
  readonly name: string;
  readonly args: readonly string[];
  readonly input: string;
  /** The output of the commands that it ran. */
  readonly nested: string;
}

export type Output = (run: Run) => string;

/** An output that is known only with these options. */
export function using(usage: Usage, output: (parsed: Arguments, run: Run) => string): Output {
  return (run) => {
    const parsed = parseArguments(usage, run);
    return typeof parsed === "string" ? anyText : output(parsed, run);
  };
}

/** What a format of git or `find -printf` prints: names, if it asks for nothing else. */
export function formatOutput(format: string): string {
  const line = format
    .replace(/^t?format:|\\n$/g, "")
    .replace(/%[HhpPf]|%\((refname|objectname)(:short)?\)/g, someNames);
  return isKnown(line) ? anyText : blur([line]);
}
