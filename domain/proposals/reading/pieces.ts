import { parseTree } from "jsonc-parser";
import { jsonrepair } from "jsonrepair";
import type { Bracket, Token } from "./tokens.ts";

/** A block as a flat sequence, in which brackets need not match. Keys are in lower case. */
export type Piece =
  | { readonly kind: "open"; readonly isList: boolean; readonly key?: string }
  | { readonly kind: "close"; readonly isList: boolean }
  | Field
  | { readonly kind: "entry"; readonly text: string }
  | { readonly kind: "unreadable" };

interface Field {
  readonly kind: "field";
  readonly key: string;
  readonly value: unknown;
}

const unreadable: Piece = { kind: "unreadable" };

// jsonrepair takes quadratic time and recurses, so it only ever sees short text with no brackets.
const longestRepair = 2000;

/** Reads what stands between one bracket and the next, each stretch alone, so that damage stays where it is. */
export function piecesOf(tokens: readonly Token[]): Piece[] {
  const pieces: Piece[] = [];
  let stretch: Token[] = [];
  const endStretch = (): void => {
    const last = pieces.at(-1);
    for (const piece of readStretch(stretch, last?.kind === "open" && !last.isList)) pieces.push(piece);
    stretch = [];
  };
  for (const token of tokens) {
    if (!isBracket(token.kind)) {
      stretch.push(token);
      continue;
    }
    const isList = token.kind === "[" || token.kind === "]";
    const isOpening = token.kind === "[" || token.kind === "{";
    const key = isOpening ? takeKey(stretch, isList) : undefined;
    endStretch();
    pieces.push(isOpening ? { kind: "open", isList, key } : { kind: "close", isList });
  }
  endStretch();
  return pieces;
}

function isBracket(kind: Token["kind"]): kind is Bracket {
  return kind === "{" || kind === "[" || kind === "}" || kind === "]";
}

/** Takes from the end of the stretch the key of the bracket that follows it. Before a list, its colon may be missing. */
function takeKey(stretch: Token[], isList: boolean): string | undefined {
  const hasColon = stretch.at(-1)?.kind === ":";
  const key = stretch.at(hasColon ? -2 : -1);
  if (!key || !("text" in key) || !(hasColon || isList)) return undefined;
  stretch.length -= hasColon ? 2 : 1;
  return keyName(key.text);
}

function keyName(written: string): string {
  return written
    .replace(/["'”’]/g, "")
    .trim()
    .toLowerCase();
}

function readStretch(stretch: readonly Token[], startsObject: boolean): Piece[] {
  if (stretch.length === 0) return [];
  if (startsObject || stretch.some(({ kind }) => kind === ":")) return readFields(stretch) ?? [unreadable];
  return stretch.flatMap((token): Piece[] => {
    if (token.kind === ",") return [];
    return [token.kind === "string" ? { kind: "entry", text: token.text } : unreadable];
  });
}

/** jsonrepair settles commas, colons, bare words, Python's constants and joined strings. */
function readFields(stretch: readonly Token[]): Field[] | undefined {
  // Each string stands in as its index, which keeps the text short and the strings out of the repair.
  const strings: string[] = [];
  const skeleton = stretch
    .filter(({ kind }, index) => kind !== "," || (index > 0 && stretch[index - 1]?.kind !== ","))
    .map((token) => {
      if (!("text" in token)) return token.kind;
      const isLiteral = token.kind === "word" && /^(?:[\d.+-]+|true|false|null|none|undefined)$/i.test(token.text);
      if (isLiteral) return token.text;
      return `"<${strings.push(token.kind === "word" ? token.text.replace(/["”]$/, "") : token.text) - 1}>"`;
    })
    .join(" ");
  if (skeleton.length > longestRepair) return undefined;
  const restored = (value: unknown): unknown =>
    typeof value === "string" ? value.replace(/<(\d+)>/g, (_, index: string) => strings[Number(index)] ?? "") : value;
  try {
    // A tree keeps a repeated key, the only sign of a missing `},{`.
    return parseTree(jsonrepair(`{${skeleton}}`))?.children?.map(({ children: [key, value] = [] }) => ({
      kind: "field",
      key: keyName(String(restored(key?.value))),
      value: restored(value?.value),
    }));
  } catch {
    return undefined;
  }
}
