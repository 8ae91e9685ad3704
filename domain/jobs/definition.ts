import * as v from "valibot";
import { checkSchema } from "../checks/check.ts";
import { selectionSchema } from "../models/selection.ts";
import { guardSchema } from "../tasks/schema.ts";
import { lines } from "../text/joined.ts";

/** A branch holds one job of each kind, so that a task can run while a chain and a build wait. */
export const jobKinds = ["task", "chain", "items", "build"] as const;
export type JobKind = (typeof jobKinds)[number];

export const stepSchema = v.object({
  /** In a build, and for a proposal's items, this is the id of the step's todo. */
  id: v.string(),
  title: v.string(),
  /** A step with a prompt ends when the agent has replied to it. Any other ends when its todo is closed. */
  prompt: v.optional(v.string()),
  /** Its own arguments, for when its task is read again. */
  args: v.optional(v.string()),
  terms: v.optional(v.object({ readOnly: v.optional(v.boolean()), neverPushes: v.optional(v.boolean()) })),
  model: v.optional(selectionSchema),
  guards: v.optional(v.array(guardSchema)),
  check: v.optional(checkSchema),
  /** Its prompt asks for a plan block, which goes into the result. */
  proposes: v.optional(v.boolean()),
  /** It became a step during the job, so the user has not approved it. */
  isAdded: v.optional(v.boolean()),
  /** It was done before the job began. */
  isDone: v.optional(v.boolean()),
});
export type Step = v.InferOutput<typeof stepSchema>;

export const optionsSchema = v.object({
  commit: v.optional(v.boolean()),
  review: v.optional(v.boolean()),
  freshSteps: v.optional(v.boolean()),
  /** Whether a provider's usage limit is waited out. Default: true. */
  waitsForLimits: v.optional(v.boolean()),
});
export type JobOptions = v.InferOutput<typeof optionsSchema>;

/** What the user approved. A task, a chain, a plan and a proposal's items all compile to this. */
export const definitionSchema = v.object({
  id: v.string(),
  kind: v.picklist(jobKinds),
  title: v.string(),
  steps: v.array(stepSchema),
  /** Runs when the last step has ended. */
  check: v.optional(checkSchema),
  /** Where a build's check came from. "given" and "off" are the user's word, and outlast a pause. */
  checkSource: v.optional(v.picklist(["given", "off", "plan", "config", "project"])),
  /** If set, a failing check has the steps run again, in place of a repair. */
  maxRounds: v.optional(v.number()),
  isManual: v.optional(v.boolean()),
  model: v.optional(selectionSchema),
  /** The first prompt of a job whose steps are todos, if not the usual one. */
  opening: v.optional(v.string()),
  /** What the user added to their approval. */
  note: v.optional(v.string()),
  /** The plan's steps are unclear, so the model makes the todos. */
  leavesStepsToModel: v.optional(v.boolean()),
  plan: v.optional(v.object({ path: v.string(), text: v.optional(v.string()) })),
  /** The text after `--`, for when a chain's steps are read again. */
  args: v.optional(v.string()),
  options: v.optional(optionsSchema),
});
export type JobDefinition = Omit<v.InferOutput<typeof definitionSchema>, "steps"> & { readonly steps: readonly Step[] };

export function tracksTodos({ kind }: Pick<JobDefinition, "kind">): boolean {
  return kind === "build" || kind === "items";
}

export function checksOf({
  steps,
  check,
}: Pick<JobDefinition, "check"> & { readonly steps: readonly Pick<Step, "check">[] }): string[] {
  return [...new Set([...steps.map((step) => step.check), check].flatMap((each) => each?.command ?? []))];
}

/** A job that cannot write needs no checkpoints. */
export function mayWrite(job: JobDefinition): boolean {
  return tracksTodos(job) || job.steps.some(({ terms }) => !terms?.readOnly);
}

/** What the user has agreed to, in words. */
export function approvedText({ plan, opening, steps, note }: JobDefinition): string {
  return lines(plan?.text ?? opening ?? steps.map(({ prompt, title }) => prompt ?? title).join("\n"), note);
}
