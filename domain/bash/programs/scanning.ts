/**
 * The index after the delimiter that closes a regular expression of sed or awk, or -1. Inside brackets the delimiter
 * is an ordinary character. `escapesInBrackets` is awk's reading of a backslash there; sed takes it literally.
 */
export function endOfRegex(source: string, start: number, delimiter: string, escapesInBrackets: boolean): number {
  for (let at = start; at < source.length && source[at] !== "\n"; at++) {
    if (source[at] === delimiter) return at + 1;
    if (source[at] === "\\") {
      at++;
    } else if (source[at] === "[") {
      const brackets = escapesInBrackets
        ? /\[\^?\]?(?:\[:\w+:\]|\\.|\[(?![:.=])|[^[\]\\\n])*\]/y
        : /\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;
      brackets.lastIndex = at;
      if (!brackets.test(source)) return -1;
      at = brackets.lastIndex - 1;
    }
  }
  return -1;
}

/** The text that a sticky pattern matches at an index. */
export function matchAt(pattern: RegExp, source: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0] ?? "";
}
