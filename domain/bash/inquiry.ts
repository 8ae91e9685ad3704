import type { ParsedScript, Word } from "unbash";
import type { Objection } from "./program.ts";
import type { Variables } from "./variables.ts";

export type Expandable = Pick<Word, "value" | "parts">;

/** The judging of one script, as its parts see it. Judging a piece of script yields what is known of its output. */
export interface Inquiry {
  readonly variables: Variables;
  /** The words of each of the user's `allowedCommands`. */
  readonly allowedPrefixes: readonly (readonly string[])[];
  /** Whether a command, with the variables before it, passes for a reason of the caller's. */
  excuses(words: readonly string[]): boolean;
  /** The first objection is the verdict. */
  object(objection: Objection): void;
  /** Goes one level deeper, at a cost in characters, unless the script is blocked or over a limit. */
  descend(cost: number, judge: () => string): string;
  /** A script in a subshell. */
  judgeScript(script: ParsedScript | undefined, input: string): string;
  /** For the words inside an expansion, which is itself inside a word. */
  textsOf(word: Expandable): string[];
  assign(name: string, values: readonly string[]): void;
}

export function unsupported(syntax: string): string {
  return `the script uses shell syntax that cannot be checked (${syntax})`;
}
