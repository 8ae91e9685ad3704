import type { Piece } from "./pieces.ts";

export type Fields = Map<string, unknown>;

export interface TierOutline {
  readonly fields: Fields;
  readonly items: Fields[];
}

/** A block's objects sorted into root, tiers and items, with their fields as written. */
export interface Outline {
  readonly root: Fields;
  readonly tiers: readonly TierOutline[];
  readonly isCutOff: boolean;
  /** Something in it belongs to no tier or item, or could not be read. */
  readonly hasUnreadable: boolean;
}

/**
 * Keys decide where things belong, and closing brackets barely count: whatever has `items` is a tier, and whatever has
 * a `title` joins the latest tier. jsonrepair trusts the brackets, so one too many makes it fail or lose tiers.
 */
export function outlineOf(pieces: readonly Piece[]): Outline {
  const outliner = new Outliner();
  for (const piece of pieces) outliner.take(piece);
  return outliner.finish();
}

export function isPriority(id: unknown): boolean {
  return typeof id === "string" && /^p\d+$/i.test(id.trim());
}

/** The value of a key that means nothing to a plan, such as an item's `files`. */
interface Aside {
  readonly key: string;
  readonly texts: string[];
  depth: number;
}

class Outliner {
  private readonly root: Fields = new Map();
  private readonly tiers: TierOutline[] = [];
  /** The object being read, while it is not yet known what it is. */
  private pending: Fields | undefined;
  private aside: Aside | undefined;
  private isAmongItems = false;
  private openLists = 0;
  /** The brackets closed since anything else was read; the last few are enough. */
  private closers = "";
  private hasUnreadable = false;

  take(piece: Piece): void {
    if (this.aside) {
      this.takeAside(this.aside, piece);
    } else if (piece.kind === "close") {
      this.close(piece.isList);
    } else {
      this.closers = "";
      if (piece.kind === "open") {
        this.open(piece.isList, piece.key);
      } else if (piece.kind === "field") {
        this.set(piece.key, piece.value);
      } else if (piece.kind === "entry" && !this.pending && this.isAmongItems) {
        this.addItem(new Map([["title", piece.text]]));
      } else {
        this.markUnreadable();
      }
    }
  }

  finish(): Outline {
    const closedBothLists = /\].*\]/.test(this.closers);
    const isCutOff = Boolean(this.pending ?? this.aside) || (this.openLists > 0 && !closedBothLists);
    return { root: this.root, tiers: this.tiers, isCutOff, hasUnreadable: this.hasUnreadable };
  }

  private open(isList: boolean, key: string | undefined): void {
    if (key === "tiers") {
      this.openTiers();
    } else if (key !== undefined && this.holdsItems(key)) {
      this.openItems();
    } else if (key !== undefined && isPriority(key)) {
      this.settle();
      this.pending = new Map([["id", key.toUpperCase()]]);
      if (!isList) return;
      this.openItems();
    } else if (key !== undefined && !(this.tiers.length === 0 && /^(?:plan|proposal)$/.test(key))) {
      this.aside = { key, texts: [], depth: 1 };
      return;
    } else {
      this.settle();
    }
    if (isList) this.openLists++;
    else this.pending = new Map();
  }

  private holdsItems(key: string): boolean {
    const isInTier = this.root.has("tiers") && this.pending !== undefined && !this.pending.has("title");
    return key === "items" || (isInTier && /^(?:tasks|actions|steps|findings)$/.test(key));
  }

  private openTiers(): void {
    for (const [key, value] of this.pending ?? []) this.root.set(key, value);
    this.root.set("tiers", true);
    this.pending = undefined;
    this.isAmongItems = false;
  }

  private openItems(): void {
    const fields = this.pending ?? this.tierLacking("items");
    if (this.pending) {
      // An item that ran into the next tier, its closers missing, is still an item.
      const [firstKey] = fields.keys();
      const isBoth = firstKey === "title" && (fields.has("id") || fields.has("label"));
      if (this.isAmongItems && isBoth) this.addItem(new Map(fields));
      this.tiers.push({ fields, items: [] });
    }
    fields.set("items", true);
    this.pending = undefined;
    this.isAmongItems = true;
  }

  private close(isList: boolean): void {
    this.settle();
    if (isList) this.openLists--;
    this.closers = this.closers.slice(-5) + (isList ? "]" : "}");
    if (this.closers.endsWith("]}")) this.isAmongItems = false;
  }

  private set(key: string, value: unknown): void {
    // A repeated key starts the next object: the braces between the two are missing.
    if (this.pending?.has(key) && /^(?:title|id)$/.test(key)) {
      this.settle();
      this.pending = new Map();
    }
    (this.pending ?? this.ownerOf(key)).set(key, value);
  }

  /** The object for a field that follows a list, or that a misplaced bracket left outside its own. */
  private ownerOf(key: string): Fields {
    if (/^(?:id|label|items)$/.test(key)) return this.tierLacking(key);
    const tier = this.tiers.at(-1);
    if (key === "detail") return tier?.items.at(-1) ?? this.root;
    if (key === "title" && this.isAmongItems) {
      this.pending = new Map();
      return this.pending;
    }
    return tier && key !== "summary" && this.openLists > 0 ? tier.fields : this.root;
  }

  private tierLacking(key: string): Fields {
    const latest = this.tiers.at(-1)?.fields;
    if (latest && !latest.has(key)) return latest;
    const fields: Fields = new Map();
    this.tiers.push({ fields, items: [] });
    return fields;
  }

  /** Files the pending object, which turned out to hold no list. */
  private settle(): void {
    const fields = this.pending;
    this.pending = undefined;
    if (!fields?.size) return;
    const hasAny = (...keys: string[]): boolean => keys.some((key) => fields.has(key));
    if (!hasAny("items") && hasAny("title", "detail") && (this.tiers.length > 0 || this.openLists > 0)) {
      this.addItem(fields);
    } else if (hasAny("items", "label") || isPriority(fields.get("id"))) {
      this.tiers.push({ fields, items: [] });
    } else if (this.isAmongItems) {
      this.addItem(fields);
    } else if (this.openLists > 0) {
      this.tiers.push({ fields, items: [] });
    } else {
      for (const [key, value] of fields) if (!this.root.has(key)) this.root.set(key, value);
    }
  }

  private addItem(fields: Fields): void {
    if (this.tiers.length === 0) this.tierLacking("items");
    this.tiers.at(-1)?.items.push(fields);
  }

  private markUnreadable(): void {
    this.hasUnreadable = true;
    // A stray word or string may be the rest of the title, so the item cannot be trusted.
    this.pending?.delete("title");
  }

  private takeAside(aside: Aside, piece: Piece): void {
    if (piece.kind === "entry") aside.texts.push(piece.text);
    else if (piece.kind === "open") aside.depth++;
    else if (piece.kind === "close") aside.depth--;
    // Under an unknown key, or one whose bracket never closed, a tier would otherwise vanish.
    if (piece.kind === "open" && piece.key === "items") this.hasUnreadable = true;
    if (aside.depth > 0) return;
    this.aside = undefined;
    this.set(aside.key, aside.texts);
  }
}
