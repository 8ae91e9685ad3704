import type { Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";

const slowMs = 1000;

/** Says in the status line what the user is waiting for, if it takes long. */
export function waitForGit<Answer>(answer: Promise<Answer>, clock: Clock, ui: Ui): Promise<Answer> {
  let isSlow = false;
  const cancel = clock.after(slowMs, () => {
    isSlow = true;
    ui.setStatus("cadence-git", "waiting for git");
  });
  return answer.finally(() => {
    cancel();
    if (isSlow) ui.setStatus("cadence-git", undefined);
  });
}
