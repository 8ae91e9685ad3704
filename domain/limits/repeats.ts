import { fingerprint } from "../text/fingerprint.ts";
import type { EndedCall } from "../turns/run.ts";
import type { Limits } from "./limits.ts";

/** Notices a model that goes round in circles, however long the circle is. */
export class Repeats {
  private readonly seen = new Set<string>();
  private inARow = 0;

  /** Takes the calls of one reply, and says why the run must stop, if it must. */
  count(calls: readonly EndedCall[], { maxRepeats }: Limits): string | undefined {
    if (calls.length === 0) return undefined;
    const known = this.seen.size;
    for (const { tool, input, result } of calls) this.seen.add(fingerprint(JSON.stringify([tool, input, result])));
    this.inARow = this.seen.size > known ? 0 : this.inARow + 1;
    return this.inARow >= maxRepeats
      ? `${maxRepeats} requests in a row (maxRepeats) only repeated earlier calls, with the same results`
      : undefined;
  }
}
