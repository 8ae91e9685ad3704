import { excerpt, withoutFullStop } from "../text/plain-text.ts";
import { checksOf, mayWrite } from "./definition.ts";
import type { Stop } from "./events.ts";
import type { JobState, Proof } from "./state.ts";
import { describeWeakenings } from "./weakenings.ts";

/** Weakened tests that the user has not accepted. */
export function openFindings({ inspection, accepted }: JobState): string[] {
  return describeWeakenings(inspection?.findings).filter((finding) => !accepted.includes(finding));
}

/** Why the job's own "done" cannot be trusted, less what the user has accepted. */
export function doubtsOf(job: JobState): string[] {
  const { steps, review, accepted } = job;
  const cancelled = steps.flatMap(({ status, isAdded, title, closure }) =>
    status === "cancelled" && !isAdded
      ? `The agent cancelled "${excerpt(title, 100)}": ${excerpt(closure?.reason ?? "it gave no reason", 300)}`
      : [],
  );
  const doubts = [
    ...cancelled,
    ...(achievedNothing(job) ? ["The build changed no file, and turned no check green."] : []),
    ...describeWeakenings(job.inspection?.findings),
    ...(review?.problem ? [`There is no review: ${review.problem}`] : []),
    ...(review?.findings.map((finding) => `Review: ${finding}`) ?? []),
  ];
  const known = new Set(accepted);
  return doubts.filter((doubt) => !known.has(doubt));
}

function achievedNothing(job: JobState): boolean {
  const { kind, inspection, steps, baseline } = job;
  const claimsWork = steps.length === 0 || steps.some(({ closure }) => closure?.by === "model");
  const turnedGreen = proofsOf(job).some(
    (proof) => hasPassed(proof) && (proof.attempts.some(isFailure) || (proof === job.proof && isFailure(baseline))),
  );
  return kind === "build" && claimsWork && inspection?.hasChanges === false && !turnedGreen;
}

export function proofsOf({ steps, proof }: JobState): Proof[] {
  return [...steps.map((step) => step.proof), proof];
}

export function hasPassed({ attempts }: Proof): boolean {
  return attempts.at(-1)?.status === "passed";
}

export function isFailure(attempt: { readonly status: string } | undefined): boolean {
  return attempt?.status === "failed";
}

export function needsReview(doubts: readonly string[]): Stop {
  return { status: "needs-review", reason: doubts.map(withoutFullStop).join("; ") };
}

/** How a job ends once nothing is left to do. */
export function endingOf(job: JobState): Stop {
  const doubts = doubtsOf(job);
  if (doubts.length > 0) return needsReview(doubts);
  const reason = whyUnverified(job);
  return reason ? { status: "unverified", reason } : { status: "done", reason: "its check passed" };
}

function whyUnverified(job: JobState): string | undefined {
  if (job.check && !hasPassed(job.proof)) return "its check failed before the first step, and still does";
  if (!proofsOf(job).some(hasPassed)) return checksOf(job).length > 0 ? "no check ran" : "it has no check";
  const isUninspected = mayWrite(job) && job.inspection?.hasChanges === undefined;
  return isUninspected
    ? "its check passed, but without checkpoints nothing shows that the tests are intact"
    : undefined;
}
