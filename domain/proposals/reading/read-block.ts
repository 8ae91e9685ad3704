import { type Refusal, refuse } from "../../refusal.ts";
import { counted } from "../../text/plain-text.ts";
import type { Item, Proposal, Tier } from "../proposal.ts";
import { type Fields, isPriority, type Outline, outlineOf, type TierOutline } from "./outline.ts";
import { piecesOf } from "./pieces.ts";
import { scan } from "./tokens.ts";

export interface BlockReading {
  /** Absent when the block gives neither an item nor a clear "nothing to do". */
  readonly proposal?: Proposal;
  /** What was lost, as clauses. */
  readonly losses: readonly string[];
  /** How surely the content alone marks this as a plan, whatever the fence says. */
  readonly likeness: "none" | "possible" | "certain";
  /** Where in the body the data ends. */
  readonly end: number;
}

const longestBlock = 200_000;
const deepestBlock = 100;

export function readBlock(body: string): BlockReading | Refusal {
  if (body.length > longestBlock) {
    return refuse(`The plan block is longer than the limit of ${longestBlock} characters.`);
  }
  const { tokens, end, endsInString, deepestNesting, skippedData } = scan(body);
  if (deepestNesting > deepestBlock) {
    return refuse(`The plan block nests deeper than the limit of ${deepestBlock} brackets.`);
  }
  const outline = outlineOf(piecesOf(tokens));
  const likeness = likenessOf(outline);
  const isCutOff = endsInString || outline.isCutOff;
  const untitled = outline.tiers.flatMap(({ items }) => items).filter((item) => !itemOf(item)).length;
  const unreadableTiers = outline.tiers.filter(isUnreadable).length;
  const losses = [
    isCutOff && "it breaks off before its end",
    untitled > 0 && `${counted(untitled, "item")} had no readable title`,
    unreadableTiers > 0 && `${counted(unreadableTiers, "tier")} had no readable items`,
    !isCutOff && (skippedData || outline.hasUnreadable) && "some of its text could not be read",
  ].filter((loss) => loss !== false);
  const tiers = outline.tiers.flatMap((tier, index) => tiersOf(tier, index, outline));
  if (likeness === "none" || (tiers.length === 0 && losses.length > 0)) return { losses, likeness, end };
  return { proposal: { summary: summaryOf(outline) ?? "", tiers }, losses, likeness, end };
}

/** Price lists have tiers and feeds have items, so it takes priorities, or our keys and no others, to be certain. */
function likenessOf(outline: Outline): BlockReading["likeness"] {
  const { root, tiers } = outline;
  const hasTiers = root.get("tiers") === true;
  if (!hasTiers && !tiers.some(({ fields }) => fields.has("items"))) return "none";
  const isRanked = ({ fields, items }: TierOutline): boolean =>
    (fields.has("items") && isPriority(fields.get("id"))) || items.some((item) => isPriority(item.get("tier")));
  if (tiers.some(isRanked)) return "certain";
  const keys = [root, ...tiers.flatMap(({ fields, items }) => [fields, ...items])].flatMap((fields) => [
    ...fields.keys(),
  ]);
  const hasOnlyPlanKeys = keys.every((key) => /^(?:summary|tiers|id|label|items|title|detail)$/.test(key));
  const hasDetails = keys.includes("title") && keys.includes("detail");
  return hasTiers && hasOnlyPlanKeys && (summaryOf(outline) || hasDetails) ? "certain" : "possible";
}

function summaryOf({ root, tiers }: Outline): string | undefined {
  // In the flat form the root holds the items, and so counts as the first tier.
  return textOf(root, "summary") ?? (root.has("tiers") ? undefined : textOf(tiers[0]?.fields, "summary"));
}

function isUnreadable({ fields, items }: TierOutline): boolean {
  if (items.length > 0 || fields.get("items") === true || fields.get("items") === null) return false;
  const isBareHeading =
    isPriority(fields.get("id")) && [...fields.keys()].every((key) => key === "id" || key === "label");
  return !isBareHeading;
}

/** One tier, none when it is empty, or several in the flat form, where each item names its own. */
function tiersOf({ fields, items }: TierOutline, index: number, { root }: Outline): Tier[] {
  const writtenId = idOf(fields, "id") ?? idOf(fields, "tier") ?? idOf(fields, "priority");
  const isFlat = writtenId === undefined && !root.has("tiers");
  const groups = new Map<string, Item[]>();
  for (const written of items) {
    const item = itemOf(written);
    if (!item) continue;
    const id = (isFlat ? idOf(written, "tier") : writtenId) ?? `P${index}`;
    const group = groups.get(id) ?? [];
    group.push(item);
    groups.set(id, group);
  }
  const label = isFlat ? textOf(fields, "label") : textOf(fields, "label", "name", "title");
  return [...groups].map(([id, grouped]) => ({ id, label: label ?? id, items: grouped }));
}

function itemOf(fields: Fields): Item | undefined {
  const title = textOf(fields, "title");
  // A placeholder shows that the model merely repeats the format.
  if (!title || /^(?:\.\.\.|…|<[\w ,-]+>)$/.test(title)) return undefined;
  const lines = fields.get("detail");
  const detail = Array.isArray(lines) ? lines.join("\n").trim() : textOf(fields, "detail", "details", "description");
  return detail ? { title, detail } : { title };
}

function idOf(fields: Fields, key: string): string | undefined {
  const value = fields.get(key);
  return typeof value === "number" ? `P${value}` : textOf(fields, key);
}

/** The first of these fields that holds any text. */
function textOf(fields: Fields | undefined, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const value = fields?.get(key);
    if (typeof value === "string" && value.trim()) return value.trim();
  }
  return undefined;
}
