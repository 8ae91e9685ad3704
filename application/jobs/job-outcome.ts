import { userDrives } from "../../domain/jobs/next.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { isSuccess } from "../../domain/jobs/status.ts";
import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { Ui } from "../../ports/ui.ts";
import { fail, type Outcome } from "../shared/outcome.ts";

/** Ends a command that may have run a job, whose result has been told. A manual build that waits for the user is fine. */
export function outcomeOf(ui: Ui, ending: JobResult | Refusal | undefined): Outcome {
  if (isRefusal(ending)) return fail(ui, ending.reason);
  return !ending || isSuccess(ending.status) || ending.reason === userDrives ? "done" : "failed";
}
