import { proofsOf } from "./doubts.ts";
import type { JobState, Span } from "./state.ts";

/** The changes that turned a check from red to green. */
export function repairsOf(job: JobState): Span[] {
  return proofsOf(job).flatMap(({ attempts }) =>
    attempts.flatMap(({ status, checkpoint: to }, index) => {
      const { status: earlier, checkpoint: from } = attempts[index - 1] ?? {};
      return status === "passed" && earlier === "failed" && from && to && from !== to ? { from, to } : [];
    }),
  );
}
