import { isObject } from "../is-object.ts";

const maxKept = 200;

/** Oldest first. Entries of any shape are kept, since pi-autoprompt wrote some of them. */
export function entriesOf(stored: unknown): readonly unknown[] {
  return stored === undefined || stored === null ? [] : [stored].flat();
}

export function withEntry(history: unknown, entry: { readonly at: string; readonly text: string }): unknown[] {
  const entries = entriesOf(history);
  return [...entries, entry].slice(-Math.max(maxKept, entries.length));
}

export function without(entries: readonly unknown[], others: readonly unknown[]): unknown[] {
  const known = new Set(others.map((entry) => JSON.stringify(entry)));
  return entries.filter((entry) => !known.has(JSON.stringify(entry)));
}

export function describeEntry(entry: unknown): string {
  return isObject(entry)
    ? Object.values(entry)
        .filter((value) => typeof value === "string")
        .join("  ")
    : String(entry);
}
