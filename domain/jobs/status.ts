export const statuses = ["done", "unverified", "needs-review", "blocked", "paused", "failed"] as const;
export type JobStatus = (typeof statuses)[number];

/** The job is over, and print mode exits with 0. */
export function isSuccess(status: JobStatus | undefined): boolean {
  return status === "done" || status === "unverified";
}
