import * as v from "valibot";
import type { Check } from "../checks/check.ts";
import { nothingSpent, spentSchema } from "../limits/ledger.ts";
import type { Proposal } from "../proposals/proposal.ts";
import { proposalSchema } from "../proposals/state.ts";
import { lines } from "../text/joined.ts";
import { type JobKind, jobKinds } from "./definition.ts";
import { doubtsOf, hasPassed, isFailure } from "./doubts.ts";
import { fileChangeSchema, type Stop } from "./events.ts";
import { currentStep, isOpen, type JobState, type Proof, type StepState } from "./state.ts";
import { statuses } from "./status.ts";
import { describeWeakenings, putRight } from "./weakenings.ts";

function described<Schema extends v.GenericSchema>(schema: Schema, description: string): Schema {
  return v.pipe(schema, v.description(description)) as v.GenericSchema as Schema;
}

const checkResultSchema = v.object({
  command: v.string(),
  status: v.picklist(["passed", "failed", "stopped", "not-run"]),
  exitCode: described(v.nullable(v.number()), "Of the last run. Null if it did not run to its end."),
  milliseconds: v.number(),
  attempts: v.number(),
  log: described(v.optional(v.string()), "The private file that holds the last run's output."),
});
export type CheckResult = v.InferOutput<typeof checkResultSchema>;

const stepResultSchema = v.object({
  id: v.string(),
  title: v.string(),
  status: described(
    v.picklist(["completed", "cancelled", "skipped", "failed", "blocked", "open"]),
    '"cancelled" is by the model, and "skipped" by the user.',
  ),
  reason: v.optional(v.string()),
  check: v.optional(checkResultSchema),
  files: v.array(fileChangeSchema),
  spent: spentSchema,
  commit: v.optional(v.string()),
  proposal: described(v.optional(proposalSchema), "What this step proposed, if it is a Plan task."),
});
export type StepResult = v.InferOutput<typeof stepResultSchema>;

export const jobResultSchema = v.object({
  kind: v.picklist(jobKinds),
  title: v.string(),
  status: described(v.picklist(statuses), 'Print mode exits with 0 for "done" and "unverified", and otherwise with 1.'),
  reason: v.string(),
  steps: v.array(stepResultSchema),
  check: described(v.optional(checkResultSchema), "The check of the whole job."),
  files: described(v.array(fileChangeSchema), "What was changed since the last step ended, as by a repair."),
  doubts: described(v.array(v.string()), 'The reasons for "needs-review".'),
  notes: described(v.array(v.string()), "What else the user should know, such as a commit that a hook refused."),
  spent: described(spentSchema, "The cost is in dollars."),
  proposal: described(
    v.optional(proposalSchema),
    "What a Plan task proposed. In a chain, the tiers of all its Plan tasks, in their order.",
  ),
});
export type JobResult = v.InferOutput<typeof jobResultSchema>;

/** What subscribers hear. `index` counts from 0. */
export type JobUpdate =
  | { readonly type: "started"; readonly kind: JobKind; readonly title: string; readonly steps: readonly StepResult[] }
  | { readonly type: "step"; readonly kind: JobKind; readonly index: number; readonly step: StepResult }
  | { readonly type: "result"; readonly result: JobResult };

export const stillRunning: Stop = { status: "paused", reason: "it is still running" };

export function resultOf(job: JobState): JobResult {
  const { kind, title, spent, stop = stillRunning } = job;
  return {
    kind,
    title,
    status: stop.status,
    reason: stop.reason,
    steps: job.steps.map((step) => stepResultOf(job, step)),
    check: checkResultOf(job),
    files: [...job.work.files],
    doubts: stop.status === "needs-review" ? doubtsOf(job) : [],
    notes: notesOf(job),
    spent,
    proposal: joined(job.steps.flatMap(({ proposal }) => proposal ?? [])),
  };
}

/** For a job that did not start. */
export function refusedResult(kind: JobKind, title: string, status: "blocked" | "failed", reason: string): JobResult {
  return { kind, title, status, reason, steps: [], files: [], doubts: [], notes: [], spent: nothingSpent };
}

export function stepResultOf(job: JobState, step: StepState): StepResult {
  const { id, title, closure, work } = step;
  const status = stepStatusOf(job, step);
  return {
    id,
    title,
    status,
    reason: status === "blocked" || status === "failed" ? job.stop?.reason : closure?.reason,
    check: checkResultOf(step),
    files: [...work.files],
    spent: work.spent,
    commit: work.commit?.hash,
    proposal: step.proposal,
  };
}

function joined(proposals: readonly Proposal[]): Proposal | undefined {
  if (proposals.length === 0) return undefined;
  return {
    summary: lines(...proposals.map(({ summary }) => summary)),
    tiers: proposals.flatMap(({ tiers }) => tiers),
  };
}

export function stepStatusOf(job: JobState, step: StepState): StepResult["status"] {
  if (step.status !== "pending" && step.status !== "started") return step.status;
  const { status, step: named = job.failing ?? currentStep(job)?.id } = job.stop ?? {};
  return named === step.id && (status === "blocked" || status === "failed") ? status : "open";
}

function checkResultOf({ check, proof }: { readonly check?: Check; readonly proof: Proof }): CheckResult | undefined {
  const last = proof.attempts.at(-1);
  return (
    check && {
      command: check.command,
      status: last?.status ?? "not-run",
      exitCode: last?.exitCode ?? null,
      milliseconds: last?.milliseconds ?? 0,
      attempts: proof.attempts.length,
      log: last?.logPath,
    }
  );
}

function notesOf(job: JobState): string[] {
  const { steps, work, tooLarge, accepted, baseline, weakenings = [], inspection } = job;
  const mended = inspection ? describeWeakenings(putRight(weakenings, inspection.findings)) : [];
  const works = [...steps.map((step, index) => ({ name: `Step ${index + 1}`, ...step.work })), { name: "", ...work }];
  const unmarked = works.filter(({ checkpointProblem }) => checkpointProblem);
  const unmarkedSteps = unmarked.map(({ name }) => name).filter(Boolean);
  const whole = unmarkedSteps.length >= steps.filter((step) => !isOpen(step)).length || unmarkedSteps.length === 0;
  return [
    isFailure(baseline) && `Before the first step, the check ${baseline?.summary}.`,
    unmarked[0] &&
      `${whole ? "This job" : unmarkedSteps.join(", ")} cannot be rewound. ${unmarked[0].checkpointProblem}`,
    tooLarge.length > 0 && `Too large for checkpoints, so neither compared nor rewound: ${tooLarge.join(", ")}`,
    ...works.map(({ name, commit }) => commit?.problem && `${name || "The last repair"}: ${commit.problem}`),
    ...mended.map((finding) => `Caught and put right: ${finding}`),
    changedAfterLastCheck(job) && "No check has run since the last files were changed.",
    ...missingProposals(job),
    ...reviewNotes(job),
    ...accepted.map((doubt) => `You accepted: ${doubt}`),
  ].flatMap((note) => note || []);
}

/** A Plan task on its own says so itself, and may still be asked for its block. */
function missingProposals({ kind, steps }: JobState): string[] {
  const silent = steps.filter(({ proposes, status, proposal }) => proposes && status === "completed" && !proposal);
  return kind === "chain" ? silent.map(({ title }) => `"${title}" gave no readable plan block.`) : [];
}

function reviewNotes({ review }: JobState): string[] {
  if (!review || review.problem !== undefined || review.findings.length > 0) return [];
  const settled = review.earlier?.map((finding) => `Fixed or answered after the review: ${finding}`) ?? [];
  return settled.length > 0 ? settled : ["The reviewer found nothing."];
}

function changedAfterLastCheck({ steps, check, stop }: JobState): boolean {
  const later = steps.slice(steps.findLastIndex(({ proof }) => hasPassed(proof)) + 1);
  return stop?.status === "done" && !check && later.some(({ work }) => work.files.length > 0);
}
