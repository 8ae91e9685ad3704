import { splitFollowUps } from "../follow-ups/candidates.ts";
import { formatDuration } from "../text/time.ts";
import { answersOf, type TurnResult } from "./run.ts";

/** A turn's result as the user is told it. */
export interface Verdict {
  readonly status: "completed" | "failed" | "aborted" | "skipped";
  /** Follows the task's name, as in "Build completed in 4.0s". */
  readonly summary: string;
  readonly reply: string;
}

export function verdictOf(result: TurnResult): Verdict {
  const reply = answersOf(result)
    .map((answer) => splitFollowUps(answer).prose)
    .join("\n\n");
  if ("stoppedFor" in result && result.stoppedFor) {
    return { status: "aborted", summary: `was stopped, because ${result.stoppedFor}`, reply };
  }
  switch (result.kind) {
    case "completed":
      return { status: "completed", summary: `completed in ${formatDuration(result.milliseconds)}`, reply };
    case "aborted":
      return { status: "aborted", summary: `aborted after ${formatDuration(result.milliseconds)}`, reply };
    case "failed":
      return {
        status: "failed",
        summary: `failed after ${formatDuration(result.milliseconds)}: ${result.reason}`,
        reply,
      };
    case "never-started":
      return { status: "failed", summary: `failed to start: ${result.reason}`, reply };
    case "withdrawn":
      return { status: "aborted", summary: "cancelled before it was sent", reply };
    case "refused":
      return { status: "skipped", summary: `skipped: ${result.reason}`, reply };
  }
}
