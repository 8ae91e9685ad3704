import type { Host } from "./host.ts";

/** Makes each request of a run wait until we have heard the end of the turn before it, as newer versions of Pi do. */
export function keepUpWithEvents(host: Host): void {
  let turn: { readonly signal: AbortSignal; readonly ended: Promise<void> } | undefined;
  let endTurn: (() => void) | undefined;
  host.pi.on("turn_end", () => endTurn?.());
  host.onRequest(async () => {
    const { signal } = host.context;
    if (!signal || signal.aborted) return undefined;
    if (turn?.signal === signal) await turn.ended;
    // /compact aborts a run after it has stopped passing on its events.
    else signal.addEventListener("abort", () => endTurn?.());
    const ended = new Promise<void>((resolve) => {
      endTurn = resolve;
    });
    turn = { signal, ended };
    return undefined;
  });
}
