import { Lexer, type Token, type Tokens } from "marked";

/** Where in the plan something stands. */
export interface Placed {
  /** The headings above it, outermost first, without the document's title. */
  readonly sections: readonly string[];
  /** The sentence that introduces it, if that ends in a colon or a question mark. */
  readonly leadIn: string;
}

export interface Heading extends Placed {
  readonly depth: number;
  readonly text: string;
  /** The first line below it. */
  firstLine?: string;
}

export interface Listing extends Placed {
  readonly items: Tokens.ListItem[];
  /** The number of its first item. Undefined for bullets. */
  readonly start: number | undefined;
}

/** A line in bold on its own serves as a heading, below all real ones. */
const boldDepth = 7;

export function outlineOf(markdown: string): { headings: Heading[]; listings: Listing[] } {
  const headings: Heading[] = [];
  const listings: Listing[] = [];
  let open: Heading[] = [];
  let leadIn = "";
  for (const block of blocksOf(markdown) as Tokens.Generic[]) {
    const text: string = block.text ?? block.items?.[0]?.text ?? "";
    const firstLine = text.slice(0, 500).split("\n", 1)[0] ?? "";
    const depth = depthOf(block, firstLine);
    if (depth !== undefined) {
      open = open.filter((above) => above.depth < depth);
      const heading = { depth, text: firstLine, sections: textsOf(open), leadIn: "" };
      const isTitle = depth === 1 && headings.length === 0;
      if (!isTitle) open.push(heading);
      headings.push(heading);
      leadIn = "";
      continue;
    }
    const heading = headings.at(-1);
    if (heading && block.type !== "code") heading.firstLine ??= firstLine;
    if (block.type === "list") addList(listings, block as Tokens.List, { sections: textsOf(open), leadIn });
    leadIn = leadInOf(block);
  }
  return { headings, listings };
}

function textsOf(headings: readonly Heading[]): string[] {
  return headings.map(({ text }) => text);
}

/** Undefined for a block that is no heading. */
function depthOf({ type, depth }: Tokens.Generic, firstLine: string): number | undefined {
  if (type === "heading") return depth;
  return type === "paragraph" && /^\*\*[^*]+\*\*:?$/.test(firstLine.trim()) ? boldDepth : undefined;
}

function leadInOf({ type, text }: Tokens.Generic): string {
  const sentences: string[] = type === "paragraph" ? text.slice(-200).split(/\.\s+|\n/) : [];
  const last = sentences.at(-1) ?? "";
  return /[:?：？]\**$/.test(last) ? last : "";
}

/** A list whose numbers go on after a heading or a block of code is still one list. */
function addList(listings: Listing[], { items, ordered, start }: Tokens.List, place: Placed): void {
  const previous = listings.findLast((listing) => listing.start !== undefined);
  if (ordered && previous && start === (previous.start ?? 0) + previous.items.length) previous.items.push(...items);
  else listings.push({ ...place, items: [...items], start: ordered ? Number(start) : undefined });
}

/** Only blocks are lexed: inline markup is not needed, and is the slow part. */
function blocksOf(markdown: string): Token[] {
  const blocks = new Lexer().blockTokens(markdown.replace(/\r\n?/g, "\n"), []).filter(({ type }) => type !== "space");
  const [only] = blocks;
  const isWrapped = blocks.length === 1 && only?.type === "code" && /^(markdown|md)$/i.test(only.lang ?? "");
  return isWrapped ? blocksOf(only.text) : blocks;
}
