import { lazily } from "../../lazily.ts";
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
const word = lazily(() => /[^\s{}[\],，、;:：=]+(?: +[\p{L}\p{N}][^\s{}[\],，、;:：=]*)*/uy);
const unopenedString = /[^"\n]{1,300}"(?=\s*(?:,\s*"\w+"\s*:|\}))/y;
const anyKey = /["'“‘]?[\w-]+["'”’]?\s*[:：=]/y;
const planKey = /["'“‘](?:summary|tiers|id|label|items|title|detail)["'”’]|(?:tiers|id|label|items|title|detail) *:/y;
const toolCall = /<(?:\w+:)?(?:tool|function|invoke)|\[TOOL_CALLS\]/iy;
const planObject = /(?:\[\s*)?\{\s*(?:\/[/*]|["'“‘]?(?:summary|tiers|id|label|items|title)["'”’]?\s*:)/gi;

/** Splits a block into tokens, leaving out comments, leaked tags and the prose around the data. */
export function scan(body: string): Scan {
  return new Scanner(body).run();
}

class Scanner {
  private readonly isValidJson: boolean;
  private readonly tokens: Token[] = [];
  private at = 0;
  private end = 0;
  private depth = 0;
  private deepestNesting = 0;
  private endsInString = false;
  private skippedData = false;

  constructor(private readonly body: string) {
    this.isValidJson = parses(body);
  }

  run(): Scan {
    const { body, tokens } = this;
    while (this.at < body.length) {
      const skipped = matchAt(noise, body, this.at)?.[0];
      if (skipped) this.at += skipped.length;
      else if (!this.isValidJson && isProse(body, this.at, tokens, this.depth)) this.at = this.afterProse();
      else this.end = this.at = this.readToken();
    }
    const { end, endsInString, deepestNesting, skippedData } = this;
    return { tokens, end, endsInString, deepestNesting, skippedData };
  }

  /** Where the data goes on, if it does. */
  private afterProse(): number {
    const { body, at, tokens } = this;
    if (tokens.length > 0 && matchAt(toolCall, body, at)) return body.length;
    const resume = this.depth > 0 || tokens.length === 0 ? matchAt(planObject, body, at + 1)?.index : undefined;
    this.skippedData ||= /["'”’](?:items|title)["'”’]\s*:/.test(body.slice(at, resume));
    return resume ?? body.length;
  }

  /** Like each of the methods that it calls, it returns where the token ends. */
  private readToken(): number {
    const character = this.body.charAt(this.at);
    const kind = punctuation[character];
    if (kind) return this.readPunctuation(kind);
    const followsKey = this.tokens.at(-1)?.kind === ":";
    const opensString = isQuote(character) || (followsKey && character === "`");
    return opensString ? this.readString(followsKey) : this.readWord(followsKey);
  }

  private readPunctuation(kind: Bracket | "," | ":"): number {
    this.tokens.push({ kind });
    if (kind === "{" || kind === "[") this.deepestNesting = Math.max(this.deepestNesting, ++this.depth);
    if (kind === "}" || kind === "]") this.depth--;
    return this.at + 1;
  }

  private readString(followsKey: boolean): number {
    const quoted = readQuoted(this.body, this.at, { isValidJson: this.isValidJson, followsKey });
    if (quoted) this.tokens.push({ kind: "string", text: quoted.value });
    else this.endsInString = true;
    return quoted?.end ?? this.body.length;
  }

  private readWord(followsKey: boolean): number {
    const { body, at } = this;
    const unopened = followsKey && !this.isValidJson ? matchAt(unopenedString, body, at) : null;
    const text = (unopened ?? matchAt(word(), body, at))?.[0] ?? body.charAt(at);
    this.tokens.push({ kind: "word", text });
    return at + text.length;
  }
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
