import { lazily } from "../../lazily.ts";
import { matchAt } from "../../text/match-at.ts";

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

// A key that lacks its closing quote, as in `"title:"Fix it"`.
const unclosedKey = /^"(title|detail|id|label|items|tiers|summary): ?(?:"[^\s,\]]|\[)/;
// The real end comes just after this quote, as in `"Call it "tmp""`.
const quotesThenDelimiter = /^["'“”‘’]+[ \t]*(?:[,}\]\r\n]|$)/;
// A quoted word that is no key, as in `"Accept "yes", "no" and more"`.
const quotationInSentence = lazily(() => /^.[^"'“”‘’\\\n:]*["'”’](?: ?[\p{L},.)]|["'”’]\s*[,}])/u);
// A comment, a leaked tag, or a `+` that joins two strings.
const noiseOrJoin = /^(?:\/\/|\/\*|# |<[/|!｜]|\+\s*["'])/;
// Right against the quote it must be complete, or it may be quoted text, as in `"Drop "// TODO" lines"`.
const wholeNoiseOrJoin = /^(?:\/\*.*\*\/|\/\/[^"\n]*\n|<[|｜]|<\/\w+>\s*[,}\]]|\+)/;
// What may follow a separator without a quote: a bare key, a literal, an ellipsis, a tag or a fence.
const unquotedData = /^(?:\w+["']?\s*:|\w+$|[#<`]|\.\.\.|…|(?:null|true|false|\d+)\s*[,\]])/;

export function isQuote(character: string): boolean {
  return character !== "" && (doubleQuotes.includes(character) || singleQuotes.includes(character));
}

/**
 * The string that opens at `start`, or undefined when it is cut off. jsonrepair cannot be asked: it completes a cut-off
 * string, straightens the quotes inside one, and drops the backslash of `\d`.
 */
export function readQuoted(source: string, start: number, context: QuoteContext): QuotedText | undefined {
  const ending = context.isValidJson ? validEnding(source, start) : likelyEnding(source, start, context.followsKey);
  return ending && { value: unescaped(source.slice(start + 1, ending.textEnd)), end: ending.end };
}

/** Where a string's text ends, and where the string does: after its closing quote, if it has one. */
interface Ending {
  readonly textEnd: number;
  readonly end: number;
}

const closedAt = (at: number): Ending => ({ textEnd: at, end: at + 1 });
const unclosedAt = (at: number): Ending => ({ textEnd: at, end: at });

/** The places of these quotes after `start`, but for the escaped ones. */
function* quotesAfter(source: string, start: number, quotes: string): Generator<number> {
  for (let at = start + 1; at < source.length; at++) {
    if (source[at] === "\\") at++;
    else if (quotes.includes(source.charAt(at))) yield at;
  }
}

function validEnding(source: string, start: number): Ending | undefined {
  const [at] = quotesAfter(source, start, '"');
  return at === undefined ? undefined : closedAt(at);
}

function likelyEnding(source: string, start: number, followsKey: boolean): Ending | undefined {
  const key = followsKey ? undefined : unclosedKey.exec(source.slice(start, start + 14))?.[1];
  if (key) return unclosedAt(start + 1 + key.length);
  const opener = source.charAt(start);
  const family = [doubleQuotes, singleQuotes].find((members) => members.includes(opener));
  let isInCurlyPair = false;
  for (const at of quotesAfter(source, start, family ?? opener)) {
    if (isInCurlyPair && source[at] === "”") {
      isInCurlyPair = false;
      continue;
    }
    const ending = endingAtQuote(source, start, at, followsKey);
    if (ending) return ending;
    isInCurlyPair ||= source[at] === "“";
  }
  // A string that runs into all the closers of a plan lacks only its quote.
  const closers = /\}\s*\]\s*\}\s*\]\s*\}\s*$/.exec(source.slice(start));
  return closers ? unclosedAt(start + closers.index) : undefined;
}

function endingAtQuote(source: string, start: number, at: number, followsKey: boolean): Ending | undefined {
  const missedEnd = endBeforeNextField(source, start, at);
  if (missedEnd !== undefined) return unclosedAt(missedEnd);
  const opensPair = source[at] === "“" && /\s/.test(source.charAt(at - 1));
  return !opensPair && endsString(sequelAt(source, at + 1), followsKey) ? closedAt(at) : undefined;
}

/** What follows a quote: a gap of spaces, separators and closing brackets, and the text after that. */
interface Sequel {
  readonly gap: string;
  readonly next: string;
  readonly isSeparated: boolean;
  readonly isBracketed: boolean;
}

function sequelAt(source: string, from: number): Sequel {
  const gap = matchAt(/[\s,，、;)}\]]*/y, source, from)?.[0] ?? "";
  const next = source.slice(from + gap.length, from + gap.length + 120);
  return { gap, next, isSeparated: /[,，、;\n]/.test(gap), isBracketed: /[}\]]/.test(gap) };
}

/** Tells a closing quote from an apostrophe or an unescaped quotation by what comes next. */
function endsString(sequel: Sequel, followsKey: boolean): boolean {
  const { gap, next, isSeparated, isBracketed } = sequel;
  if (gap.includes(")") && !isBracketed) return isSeparated && /^"\w+"\s*:/.test(next);
  if (next === "" || (isBracketed && (gap.includes("\n") || /\}\s*\]|\]\s*\}/.test(gap)))) return true;
  if (!isQuote(next.charAt(0))) return goesOnAsData(sequel, followsKey);
  if (!isSeparated) return !quotesThenDelimiter.test(next);
  return !(followsKey && gap.trim() === "," && !gap.includes("\n") && quotationInSentence().test(next));
}

function goesOnAsData({ gap, next, isSeparated, isBracketed }: Sequel, followsKey: boolean): boolean {
  if (/^[:：=]/.test(next)) return !followsKey;
  if (next.startsWith("{")) return isSeparated || isBracketed || !followsKey;
  if (next.startsWith("[")) return isSeparated || !(isBracketed || followsKey);
  if (noiseOrJoin.test(next)) return gap !== "" || wholeNoiseOrJoin.test(next);
  return (isSeparated || isBracketed) && unquotedData.test(next);
}

/** Where a string that lacks its closing quote ends, if the quote at `at` opens the next field's key. */
function endBeforeNextField(source: string, start: number, at: number): number | undefined {
  if (!/^.(?:title|detail|id|label|items|tiers)["'”’]\s*:\s*["'“‘[]/.test(source.slice(at, at + 20))) return undefined;
  const lead = source.slice(Math.max(start + 1, at - 80), at);
  const punctuation = /(?:(?<!\[)[\s}\]]*,\s*\{|,|\n)\s*$/.exec(lead);
  return punctuation ? at - punctuation[0].length : undefined;
}

/** A backslash that starts no escape is part of the text, as in a regex or a Windows path. */
function unescaped(written: string): string {
  return written.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt'“”‘’`])/g, (sequence) =>
    /['“”‘’`]/.test(sequence) ? sequence.slice(1) : (JSON.parse(`"${sequence}"`) as string),
  );
}
