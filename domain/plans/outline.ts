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
    const isBoldLine = block.type === "paragraph" && /^\*\*[^*]+\*\*:?$/.test(firstLine.trim());
    if (block.type === "heading" || isBoldLine) {
      const depth: number = block.depth ?? boldDepth;
      open = open.filter((heading) => heading.depth < depth);
      const heading = { depth, text: firstLine, sections: open.map((above) => above.text), leadIn: "" };
      if (depth > 1 || headings.length > 0) open.push(heading);
      headings.push(heading);
      leadIn = "";
      continue;
    }
    const heading = headings.at(-1);
    if (heading && block.type !== "code") heading.firstLine ??= firstLine;
    if (block.type === "list") {
      addList(listings, block as Tokens.List, { sections: open.map((above) => above.text), leadIn });
    }
    const lastSentence =
      text
        .slice(-200)
        .split(/\.\s+|\n/)
        .at(-1) ?? "";
    leadIn = block.type === "paragraph" && /[:?：？]\**$/.test(lastSentence) ? lastSentence : "";
  }
  return { headings, listings };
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
