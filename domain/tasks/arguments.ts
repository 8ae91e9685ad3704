/** Pi's `$1`, `$@`, `$ARGUMENTS`, `${@:N}`, `${@:N:L}` and `${1:-default}`. A default has at most 2,000 characters. */
export const argumentPattern = /\$(?:ARGUMENTS|@|\d+|\{(?:ARGUMENTS|@|\d+):-[^}]{0,2000}\}|\{@:\d+(?::\d+)?\})/;

/** Splits at whitespace, as Pi 1.11 does. A quote groups words only if it begins one, and is closed. */
export function splitArguments(typed: string): string[] {
  return [...typed.matchAll(/(["'])(.*?)(?<!\\)\1(\S*)|\S+/gs)].map(([word, quote, quoted = "", rest = ""]) =>
    quote ? quoted.replaceAll(`\\${quote}`, quote) + rest : word,
  );
}

/** What one match of `argumentPattern` stands for. */
export function argumentValue(written: string, words: readonly string[]): string {
  const [, first, count] = /^\$\{@:(\d+):?(\d+)?/.exec(written) ?? [];
  if (first !== undefined) {
    const start = Math.max(Number(first), 1) - 1;
    return words.slice(start, count === undefined ? undefined : start + Number(count)).join(" ");
  }
  const [, place, fallback = ""] = /^\$\{?(?:(\d+)|\D\w*)(?::-(.*)\})?$/s.exec(written) ?? [];
  return (place === undefined ? words.join(" ") : words[Number(place) - 1]) || fallback;
}
