import type { Weakening } from "../jobs/weakenings.ts";
import type { Loosening } from "./loosening.ts";

/** An absent text means that there is no such file on that side. */
export interface ChangedFile {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

/** A weakening, before the plan has had its say. */
export interface Finding extends Weakening {
  readonly kind: "removed" | "disabled" | "assertions" | "check";
  /** Of a finding about the check. */
  readonly loosening?: Loosening;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its closing slash, and empty at the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function matches(pattern: RegExp, text: string): string[] {
  return text.match(pattern) ?? [];
}

/** The items of the first list that the second lacks, counting repeats. */
export function without(items: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(item) ?? 0;
    left.set(item, count - 1);
    return count <= 0;
  });
}

export function grouped<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The words of a title or a name in any style: "addsTax" and "adds_tax" both give "adds" and "tax". */
export function wordsOf(name: string): string[] {
  return matches(/[\p{L}\d]+/gu, name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase());
}
