import { matchAt } from "../../text/match-at.ts";
import { isQuote, readQuoted } from "./quoted-text.ts";

export type Bracket = "{" | "[" | "}" | "]";

export type Token =
  { readonly kind: Bracket | "," | ":" } | { readonly kind: "string" | "word"; readonly text: string };

export interface Scan {
  readonly tokens: readonly Token[];
  /** Where the data ends. Prose may follow it. */
  readonly end: number;
  readonly endsInString: boolean;
  readonly deepestNesting: number;
  /** What was passed over as prose holds a piece of a plan. */
  readonly skippedData: boolean;
}

const punctuation: Readonly<Record<string, Bracket | "," | ":">> = {
  "{": "{",
  "[": "[",
  "}": "}",
  "]": "]",
  ",": ",",
  "，": ",",
  "、": ",",
  ";": ",",
  ":": ":",
  "：": ":",
  "=": ":",
};

// White space, stray parentheses, comments, and the closing tags and stop tokens that leak out of tool calls.
const noise = /[\s\u200b)]+|(?:\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$)|<!--[\s\S]*?(?:-->|$)|<[/|｜][^<>\n]{0,80}>/y;
// A quote inside a word opens no string: it is an apostrophe, or its partner is missing.
const word = /[^\s{}[\],，、;:：=]+(?: +[\p{L}\p{N}][^\s{}[\],，、;:：=]*)*/uy;
const unopenedString = /[^"\n]{1,300}"(?=\s*(?:,\s*"\w+"\s*:|\}))/y;
const anyKey = /["'“‘]?[\w-]+["'”’]?\s*[:：=]/y;
const planKey = /["'“‘](?:summary|tiers|id|label|items|title|detail)["'”’]|(?:tiers|id|label|items|title|detail) *:/y;
const toolCall = /<(?:\w+:)?(?:tool|function|invoke)|\[TOOL_CALLS\]/iy;
const planObject = /(?:\[\s*)?\{\s*(?:\/[/*]|["'“‘]?(?:summary|tiers|id|label|items|title)["'”’]?\s*:)/gi;

/** Splits a block into tokens, leaving out comments, leaked tags and the prose around the data. */
export function scan(body: string): Scan {
  const isValidJson = parses(body);
  const tokens: Token[] = [];
  let depth = 0;
  let deepestNesting = 0;
  let end = 0;
  let skippedData = false;
  for (let at = 0; at < body.length; ) {
    const skipped = matchAt(noise, body, at)?.[0];
    if (skipped) {
      at += skipped.length;
      continue;
    }
    const character = body.charAt(at);
    const kind = punctuation[character];
    const followsKey = tokens.at(-1)?.kind === ":";
    if (!isValidJson && isProse(body, at, tokens, depth)) {
      if (tokens.length > 0 && matchAt(toolCall, body, at)) break;
      const resume = depth > 0 || tokens.length === 0 ? matchAt(planObject, body, at + 1)?.index : undefined;
      skippedData ||= /["'”’](?:items|title)["'”’]\s*:/.test(body.slice(at, resume));
      at = resume ?? body.length;
      continue;
    }
    if (kind) {
      tokens.push({ kind });
      if (kind === "{" || kind === "[") deepestNesting = Math.max(deepestNesting, ++depth);
      if (kind === "}" || kind === "]") depth--;
      at++;
    } else if (isQuote(character) || (followsKey && character === "`")) {
      const quoted = readQuoted(body, at, { isValidJson, followsKey });
      if (!quoted) return { tokens, end: body.length, endsInString: true, deepestNesting, skippedData };
      tokens.push({ kind: "string", text: quoted.value });
      at = quoted.end;
    } else {
      const unopened = followsKey && !isValidJson ? matchAt(unopenedString, body, at) : null;
      const text = (unopened ?? matchAt(word, body, at))?.[0] ?? character;
      tokens.push({ kind: "word", text });
      at += text.length;
    }
    end = at;
  }
  return { tokens, end, endsInString: false, deepestNesting, skippedData };
}

/** Brackets may close too early or never, so the end of the data shows only in what follows a closer. */
function isProse(body: string, at: number, tokens: readonly Token[], depth: number): boolean {
  const last = tokens.at(-1)?.kind;
  const previous = last === "," ? tokens.at(-2)?.kind : last;
  if (previous !== undefined && previous !== "}" && previous !== "]") return false;
  const character = body.charAt(at);
  if (character === "[") return !matchAt(/\[\s*[{[\]"'“‘/]/y, body, at);
  if (punctuation[character]) return previous === undefined && character !== "{";
  if (matchAt(planKey, body, at)) return false;
  if (depth <= 0) return !(last === "," && isQuote(character));
  return (
    !isQuote(character) && !(last === "," && (matchAt(anyKey, body, at) || matchAt(/\.\.\.|…|null|\d/y, body, at)))
  );
}

function parses(source: string): boolean {
  try {
    JSON.parse(source);
    return true;
  } catch {
    return false;
  }
}
