import type { Refusal } from "../domain/refusal.ts";
import type { Ui } from "../ports/ui.ts";

/** How a command ended. The user has been told already; this is for exit codes and callers. */
export type Outcome = "done" | "failed";

/** Ends a command with a message. */
export function tell(ui: Ui, ending: string | Refusal): Outcome {
  if (typeof ending === "string") {
    ui.notify(ending, "info");
    return "done";
  }
  ui.notify(ending.reason, "warning");
  return "failed";
}
