export interface QuotedText {
  readonly value: string;
  readonly end: number;
}

export interface QuoteContext {
  /** In valid JSON the first straight quote ends the string, whatever follows. */
  readonly isValidJson: boolean;
  readonly followsKey: boolean;
}

const doubleQuotes = '"“”„＂';
const singleQuotes = "'‘’";

export function isQuote(character: string): boolean {
  return character !== "" && (doubleQuotes.includes(character) || singleQuotes.includes(character));
}

/**
 * The string that opens at `start`, or undefined when it is cut off. jsonrepair cannot be asked: it completes a cut-off
 * string, straightens the quotes inside one, and drops the backslash of `\d`.
 */
export function readQuoted(source: string, start: number, context: QuoteContext): QuotedText | undefined {
  const opener = source.charAt(start);
  const quotes = context.isValidJson ? '"' : doubleQuotes.includes(opener) ? doubleQuotes : singleQuotes;
  const textUpTo = (end: number): string => unescaped(source.slice(start + 1, end));
  let isInCurlyPair = false;
  for (let at = start + 1; at < source.length; at++) {
    const character = source.charAt(at);
    if (character === "\\") at++;
    else if (!quotes.includes(character)) continue;
    else if (isInCurlyPair && character === "”") isInCurlyPair = false;
    else if (context.isValidJson) return { value: textUpTo(at), end: at + 1 };
    else {
      const missedEnd = endBeforeNextField(source, start, at);
      if (missedEnd !== undefined) return { value: textUpTo(missedEnd), end: missedEnd };
      const opensPair = character === "“" && /\s/.test(source.charAt(at - 1));
      if (!opensPair && endsString(source, at + 1, context)) return { value: textUpTo(at), end: at + 1 };
      if (character === "“") isInCurlyPair = true;
    }
  }
  return undefined;
}

/** Tells a closing quote from an apostrophe or an unescaped quotation by what comes next. */
function endsString(source: string, from: number, { followsKey }: QuoteContext): boolean {
  const punctuation = /[\s,，、;}\]]*/y;
  punctuation.lastIndex = from;
  const gap = punctuation.exec(source)?.[0] ?? "";
  const next = source.slice(from + gap.length, from + gap.length + 120);
  const isSeparated = /[,，、;\n]/.test(gap);
  const isBracketed = /[}\]]/.test(gap);
  if (next === "" || (isBracketed && (gap.includes("\n") || /[}\]]\s*[}\]]/.test(gap)))) return true;
  if (isQuote(next.charAt(0))) {
    if (!isSeparated) return !/^.[ \t]*(?:[,}\]\r\n]|$)/.test(next);
    const goesOnQuoting = /^.[^"'“”‘’\\\n]*["'”’](?: ?[\p{L},.)]|["'”’]\s*[,}])/u.test(next);
    return !(followsKey && gap.trim() === "," && !gap.includes("\n") && goesOnQuoting);
  }
  if (/^[:：=]/.test(next)) return !followsKey;
  if (/^[{[]/.test(next)) return isSeparated || isBracketed || !followsKey;
  if (/^(?:\/\/|\/\*|# |<[/|!｜]|\+\s*["'])/.test(next)) return gap !== "" || /^(?:\/\*|\/\/ |\+)/.test(next);
  return (
    (isSeparated || isBracketed) && /^(?:\w+["']?\s*:|\w+$|[#<`]|\.\.\.|…|(?:null|true|false|\d+)\s*[,\]])/.test(next)
  );
}

/** Where a string that lacks its closing quote ends, if the quote at `at` opens the next field's key. */
function endBeforeNextField(source: string, start: number, at: number): number | undefined {
  if (!/^.(?:title|detail|id|label|items|tiers)["'”’]\s*:\s*["'“‘[]/.test(source.slice(at, at + 20))) return undefined;
  const lead = source.slice(Math.max(start + 1, at - 80), at);
  const punctuation = /(?:[\s}\]]*,\s*\{|,|\n)\s*$/.exec(lead);
  return punctuation ? at - punctuation[0].length : undefined;
}

/** A backslash that starts no escape is part of the text, as in a regex or a Windows path. */
function unescaped(written: string): string {
  return written.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt'“”‘’`])/g, (sequence) =>
    /['“”‘’`]/.test(sequence) ? sequence.slice(1) : (JSON.parse(`"${sequence}"`) as string),
  );
}
