/** What a Plan run offers to do. With no tiers, there is nothing to do. */
export interface Proposal {
  /** Empty when the model gave none. */
  readonly summary: string;
  readonly tiers: readonly Tier[];
}

/** Holds at least one item. A model may give two tiers the same id. */
export interface Tier {
  readonly id: string;
  readonly label: string;
  readonly items: readonly Item[];
}

export interface Item {
  readonly title: string;
  readonly detail?: string;
}
