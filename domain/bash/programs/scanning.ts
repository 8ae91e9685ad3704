import { matchAt } from "../../text/match-at.ts";

/**
 * The index after the delimiter that closes a regular expression of sed or awk, or -1. The delimiter is an ordinary
 * character inside what `brackets` matches.
 */
export function endOfRegex(source: string, start: number, delimiter: string, brackets: RegExp): number {
  for (let at = start; at < source.length && source[at] !== "\n"; at++) {
    if (source[at] === delimiter) return at + 1;
    if (source[at] === "\\") {
      at++;
    } else if (source[at] === "[") {
      const set = matchAt(brackets, source, at);
      if (set === null) return -1;
      at += set[0].length - 1;
    }
  }
  return -1;
}
