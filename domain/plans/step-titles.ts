export const stepNumber = /^[^\p{L}\p{N}]*step\s+\d+(?:\.\d+)*[a-z]?\b[\s*_:.)\]—–-]*/iu;

/** What a step is known by from one version of the plan to the next: its words, without its number. */
export function stepIdentity(step: string): string {
  return wordsOf(step.replace(stepNumber, "")) || step;
}

export function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

export interface WrittenStep {
  readonly text: string;
  readonly isTicked: boolean;
}
