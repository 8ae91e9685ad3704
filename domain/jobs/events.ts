import * as v from "valibot";
import { attemptSchema } from "../checks/check.ts";
import { isObject } from "../is-object.ts";
import { spentSchema } from "../limits/ledger.ts";
import { proposalSchema } from "../proposals/state.ts";
import { definitionSchema, type JobDefinition, type JobKind, jobKinds, stepSchema } from "./definition.ts";
import { statuses } from "./status.ts";
import { weakeningSchema } from "./weakenings.ts";

const text = v.optional(v.string());
const flag = v.optional(v.boolean());

export const fileChangeSchema = v.object({
  path: v.string(),
  status: v.picklist(["added", "modified", "deleted"]),
  added: v.number(),
  removed: v.number(),
});

/**
 * What makes a stopped job take up a later run:
 * - "answer": the agent asked or was blocked. Any message continues the step, and the job then goes on by itself.
 * - "retry": the run broke off. "Continue" continues the step, as does any message if the step is read-only.
 * - "continue": the user or a bound stopped the run. Only "continue" continues the step.
 */
const awaitsSchema = v.optional(v.picklist(["answer", "retry", "continue"]));

const stopSchema = v.object({
  status: v.picklist(statuses),
  /** Completes a sentence such as "The build is paused: …". */
  reason: v.string(),
  awaits: awaitsSchema,
  /** The step that is blocked, if not the current one. */
  step: text,
  /** How the turn that broke off ended, such as "aborted after 2.0s". */
  brokenTurn: text,
  cause: v.optional(v.picklist(["cut off", "guard", "abort", "branch", "manual"])),
});
export type Stop = v.InferOutput<typeof stopSchema>;

const purposes = ["start", "go on", "repair", "restore tests", "answer review"] as const;
export type Purpose = (typeof purposes)[number];

const closure = {
  as: v.picklist(["completed", "cancelled"]),
  by: v.picklist(["model", "user", "plan"]),
  reason: text,
};
export type Closure = v.InferOutput<v.ObjectSchema<typeof closure, undefined>>;

const turnEnding = {
  /** "stopped" is our own doing, and the job has recorded why. */
  outcome: v.picklist(["completed", "aborted", "failed", "stopped"]),
  summary: v.string(),
  asked: flag,
  /** The agent stopped after another extension's gate had denied it a call. */
  wasDenied: flag,
  /** The run was the user's or another extension's. */
  isGuest: flag,
  /** When the usage limit that failed the run resets. */
  resetsAt: v.optional(v.number()),
  /** The builder's answer to a review. */
  answer: text,
};
export type TurnEnding = v.InferOutput<v.ObjectSchema<typeof turnEnding, undefined>>;

const definition: v.GenericSchema<unknown, JobDefinition> = definitionSchema;

/** Where `step` is optional, its absence means the job as a whole. */
const payloads = {
  started: { definition },
  revised: { definition },
  /** By the user's command, or because a later run closed a step: one of the user's, or of another extension's. */
  resumed: { by: v.picklist(["command", "answer", "extension"]), mayPrompt: v.boolean() },
  prepared: { baseline: v.optional(attemptSchema) },
  /** A checkpoint. Unless `isForeign`, what changed since the last one is the job's work. */
  marked: { checkpoint: v.string(), isForeign: flag, isByCheck: flag, tooLarge: v.optional(v.array(v.string())) },
  "not marked": { problem: v.string() },
  /** What a run had changed when it was cut off is on record. Later changes are someone else's. */
  "caught up": {},
  /** Without a name, the agent may be about to switch. */
  "on branch": { name: text },
  "step added": { step: stepSchema },
  sent: { purpose: v.picklist(purposes) },
  spent: { ...v.partial(spentSchema).entries, isGuest: flag },
  "user spoke": {},
  proposed: { step: v.string(), proposal: proposalSchema },
  "turn ended": turnEnding,
  claimed: { step: v.string(), ...closure },
  checked: { step: text, attempt: attemptSchema, before: text },
  inspected: {
    findings: v.array(weakeningSchema),
    hasChanges: flag,
    /** What was changed after the last step, as by a repair. */
    lateFiles: v.array(fileChangeSchema),
  },
  /** What a job that stopped short has changed since its last step ended. */
  tallied: { files: v.array(fileChangeSchema) },
  "step ended": { step: v.string(), files: v.array(fileChangeSchema) },
  committed: { step: text, hash: text, problem: text },
  reviewed: { findings: v.array(v.string()), problem: text },
  waited: {},
  "round began": {},
  stopped: { stop: stopSchema },
  awaiting: { awaits: awaitsSchema },
  accepted: { doubts: v.array(v.string()) },
  rewound: { step: v.string() },
  "rewind undone": {},
  reported: { path: v.string() },
  dropped: {},
};

type Payloads = typeof payloads;
export type JobEventKind = keyof Payloads;
type Fields<Entries> = Entries extends v.ObjectEntries ? v.InferOutput<v.ObjectSchema<Entries, undefined>> : never;
export type JobEvent<Kind extends JobEventKind = JobEventKind> = {
  [Each in Kind]: { readonly kind: Each } & Fields<Payloads[Each]>;
}[Kind];

/** As it is stored: for the branch's job of this kind, with its time. */
export type StoredJobEvent = JobEvent & { readonly job: JobKind; readonly at: number };

const schemas = new Map<unknown, v.GenericSchema>(
  Object.entries(payloads).map(([kind, entries]) => [
    kind,
    v.object({ kind: v.literal(kind), job: v.picklist(jobKinds), at: v.number(), ...entries }),
  ]),
);

// Not a variant, which tries each kind in turn.
export const jobEventSchema = v.lazy(
  (event) => schemas.get(isObject(event) && event.kind) ?? v.never(),
) as v.GenericSchema<unknown, StoredJobEvent>;
