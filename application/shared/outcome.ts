import { messageOf, type Refusal } from "../../domain/refusal.ts";
import type { Ui } from "../../ports/ui.ts";

/** How a command ended. The user has been told already; this is for exit codes and callers. */
export type Outcome = "done" | "failed";

/** Ends a command with a message. */
export function tell(ui: Ui, ending: string | Refusal): Outcome {
  if (typeof ending !== "string") return fail(ui, ending.reason);
  ui.notify(ending, "info");
  return "done";
}

export function fail(ui: Ui, reason: string): Outcome {
  ui.notify(reason, "warning");
  return "failed";
}

/** For work that no command waits for. Left alone, its failure would end the host's process. */
export function inBackground(ui: Ui, work: Promise<unknown>): void {
  work.catch((error: unknown) => reportFailure(ui, error));
}

export function reportFailure(ui: Ui, error: unknown): Outcome {
  ui.notify(`pi-cadence failed: ${messageOf(error)}`, "error");
  return "failed";
}
