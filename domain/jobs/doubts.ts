import { excerpt, withoutFullStop } from "../text/plain-text.ts";
import { checksOf, mayWrite } from "./definition.ts";
import type { Stop } from "./events.ts";
import { hasEdits, type JobState, type Proof } from "./state.ts";
import { describeWeakenings } from "./weakenings.ts";

const nothingAnywhere = "The build changed no file, and turned no check green.";
const nothingHere =
  "The build changed no file on this machine, and turned no check green. What the agent's bash changed elsewhere cannot be seen.";
const onlyLocally = "A check failed through the agent's bash, and has passed only on this machine since.";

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
    ...(achievedNothing(job) ? [mayWorkElsewhere(job) ? nothingHere : nothingAnywhere] : []),
    ...(proofsOf(job).some(passedOnlyLocally) ? [onlyLocally] : []),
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
  const turnedGreen = proofsOf(job).some((proof) => {
    const runs = proof === job.proof ? [baseline, ...proof.attempts] : proof.attempts;
    return hasPassed(proof) && runs.some((run) => isFailure(run) && run?.ranIn === runs.at(-1)?.ranIn);
  });
  return kind === "build" && claimsWork && inspection?.hasChanges === false && !turnedGreen;
}

function mayWorkElsewhere(job: JobState): boolean {
  return proofsOf(job).some(({ attempts }) => attempts.some(({ ranIn }) => ranIn));
}

function passedOnlyLocally(proof: Proof): boolean {
  return hasPassed(proof) && isFailure(proof.attempts.findLast(({ ranIn }) => ranIn === "agent's bash"));
}

/** A failure on this machine excuses one in the agent's bash only if the agent's edits show here too. */
export function failedAlready(job: JobState): boolean {
  const { baseline, proof } = job;
  return isFailure(baseline) && (baseline?.ranIn === proof.attempts.at(-1)?.ranIn || hasEdits(job));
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
  if (mayWorkElsewhere(job) && !job.inspection?.hasChanges) {
    return proofsOf(job).some(({ attempts }) => attempts.at(-1)?.ranIn === "local shell")
      ? "its check passed on this machine, where no file changed, and the agent's bash may work elsewhere"
      : "its check passed, but no file changed on this machine, so nothing shows that the tests are intact";
  }
  const isUninspected = mayWrite(job) && job.inspection?.hasChanges === undefined;
  return isUninspected
    ? "its check passed, but without checkpoints nothing shows that the tests are intact"
    : undefined;
}
