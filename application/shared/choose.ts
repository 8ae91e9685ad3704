import type { Dialogs } from "../../ports/ui.ts";

export interface Question<Item> {
  readonly title: string;
  readonly items: readonly Item[];
  label(item: Item): string;
  readonly details?: string;
}

/** Undefined if the user dismisses the dialog. */
export async function choose<Item>(
  dialogs: Dialogs,
  { title, items, label, details }: Question<Item>,
): Promise<Item | undefined> {
  const index = await dialogs.choose(title, items.map(label), details);
  return index === undefined ? undefined : items[index];
}
