/** One question of a reply's `questions` block. */
export interface Question {
  readonly text: string;
  /** The recommended one first. Empty if the answer is to be typed. */
  readonly options: readonly { readonly label: string; readonly description?: string }[];
}
