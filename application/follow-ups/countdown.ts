import type { Candidate } from "../../domain/follow-ups/candidates.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Turn } from "../shared/turn.ts";

export interface Chosen {
  readonly text: string;
  readonly byTimer: boolean;
}

/** Offers the candidates until one is chosen, they are dismissed or the turn is withdrawn. With no `seconds`, no timer chooses. */
export function countDown(
  candidates: readonly Candidate[],
  seconds: number | undefined,
  { turn, clock, ui }: { readonly turn: Turn; readonly clock: Clock; readonly ui: Ui },
): Promise<Chosen | undefined> {
  const cancels: (Cancel | undefined)[] = [];
  const chosen = new Promise<Chosen | undefined>((resolve) => {
    const take = (index: number | undefined, byTimer = false): void => {
      const candidate = index === undefined ? undefined : candidates[index];
      resolve(candidate && { text: candidate.text, byTimer });
    };
    const expire = (): void => take(ui.terminal?.isUserBusy() ? undefined : 0, true);
    const stopTimer = seconds === undefined ? undefined : clock.after(seconds * 1000, expire);
    const close = ui.dialogs?.offer({
      title: "Follow-ups",
      options: candidates.map(({ text, needsUser }) => (needsUser ? `[ask] ${text}` : text)),
      deadline: seconds && clock.now() + seconds * 1000,
      onEngaged: () => stopTimer?.(),
      onChoice: (index) => take(index),
    });
    const stopWatching = turn.onWithdrawn(() => take(undefined));
    cancels.push(stopTimer, close, stopWatching);
  });
  return chosen.finally(() => {
    for (const cancel of cancels) cancel?.();
  });
}
