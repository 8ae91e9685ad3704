import { fold, oneLine } from "./plain-text.ts";

/** The value replaces all of the text after the command. */
export interface Completion {
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}

export type Choice = readonly [name: string, description?: string];

/** Completes what was typed after `lead`. */
export function completeFrom(choices: readonly Choice[], typed: string, lead = ""): Completion[] {
  const started = fold(typed.slice(lead.length));
  const matches = choices.filter(([name]) => fold(name).startsWith(started));
  // While a suggestion shows, Enter accepts it. Text that is already whole must run instead.
  return matches.some(([name]) => fold(name) === started) ? [] : matches.map((choice) => completion(choice, lead));
}

function completion([name, description]: Choice, lead: string): Completion {
  return { value: lead + oneLine(name), label: oneLine(name), description: description && oneLine(description) };
}
