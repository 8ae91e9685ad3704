import { proofsOf } from "./doubts.ts";
import type { JobState, Span } from "./state.ts";

/** The changes that turned a check from red to green, without what the check itself wrote. */
export function repairsOf(job: JobState): Span[] {
  return proofsOf(job).flatMap(({ attempts }) =>
    attempts.flatMap(({ status, checkpoint, before: to = checkpoint }, index) => {
      const { status: earlier, checkpoint: from } = attempts[index - 1] ?? {};
      return status === "passed" && earlier === "failed" && from && to && from !== to ? { from, to } : [];
    }),
  );
}
