import type { Cancel } from "../../ports/clock.ts";
import type { Host } from "./host.ts";

/** For a Pi that looks idle when it is not. */
export interface SettleSignals {
  isCompacting(): boolean;
  /** The user has moved on, so a run that only might go on is over. */
  settleNow(): void;
}

const quietMs = 250;
/** A failed compaction is not announced. */
const compactionCeilingMs = 5 * 60_000;

/**
 * Pi 0.73 has no event for the end of a run: `agent_end` also comes before each retry and compaction.
 * The run has settled once Pi has stayed quiet for longer than it would wait to go on.
 */
export function estimateSettling(host: Host, onSettled: (aborted: boolean) => void): SettleSignals {
  const { pi, context, clock, mode } = host;
  let cancelQuiet: Cancel | undefined;
  let hasEnded = false;
  let runSignal: AbortSignal | undefined;
  let compaction: Cancel | undefined;
  /** Errors in a row within this run, which use up its retries. */
  let errorsInRun = 0;
  /** Pi's backoff also grows across runs, until a reply succeeds. */
  let errorsInSession = 0;

  const settle = (): void => {
    cancelQuiet?.();
    const aborted = runSignal?.aborted === true;
    if (!hasEnded && !aborted) return;
    if (!hasEnded && !context.isIdle()) {
      settleAfter(quietMs);
      return;
    }
    hasEnded = false;
    runSignal = undefined;
    errorsInRun = 0;
    onSettled(aborted);
  };
  const settleAfter = (milliseconds: number): void => {
    cancelQuiet?.();
    cancelQuiet = clock.after(milliseconds, settle);
  };
  const backoffMs = (): number => {
    const { enabled, maxRetries, baseDelayMs } = host.settings().getRetrySettings();
    if (!enabled || errorsInRun > maxRetries) {
      errorsInSession = 0;
      return 0;
    }
    return baseDelayMs * 2 ** (Math.min(errorsInSession, maxRetries) - 1);
  };
  const stopCompacting = (): void => {
    compaction?.();
    compaction = undefined;
  };
  const afterCompaction = (): void => {
    stopCompacting();
    if (hasEnded) settleAfter(quietMs);
  };

  pi.on("agent_start", () => {
    cancelQuiet?.();
    stopCompacting();
    hasEnded = false;
    // /compact aborts a run after it has stopped listening to it, so that no `agent_end` follows.
    runSignal = context.signal;
    runSignal?.addEventListener("abort", () => settleAfter(quietMs));
  });
  pi.on("turn_end", ({ message }) => {
    const isError = message.role === "assistant" && message.stopReason === "error";
    errorsInRun = isError ? errorsInRun + 1 : 0;
    errorsInSession = isError ? errorsInSession + 1 : 0;
  });
  pi.on("agent_end", () => {
    hasEnded = true;
    settleAfter(quietMs + (errorsInRun > 0 ? backoffMs() : 0));
  });
  pi.on("session_before_compact", ({ signal }) => {
    if (runSignal?.aborted) settle();
    cancelQuiet?.();
    stopCompacting();
    // An overflow is not a retry.
    errorsInRun = Math.max(0, errorsInRun - 1);
    signal.addEventListener("abort", afterCompaction);
    compaction =
      mode === "batch" ? whenNodeRunsDry(afterCompaction) : clock.after(compactionCeilingMs, afterCompaction);
  });
  pi.on("session_compact", afterCompaction);

  return {
    isCompacting: () => compaction !== undefined,
    settleNow(): void {
      stopCompacting();
      settle();
    },
  };
}

/** With no terminal or client to keep Node alive, an empty event loop shows that the compaction is over. */
function whenNodeRunsDry(action: () => void): Cancel {
  process.once("beforeExit", action);
  return () => process.off("beforeExit", action);
}
