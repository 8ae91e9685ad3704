import * as v from "valibot";

/** Goes with each briefing: the version of each section in it, and the name of the fresh context that it begins. */
export const briefingNoteSchema = v.object({ told: v.record(v.string(), v.string()), context: v.optional(v.string()) });
export type BriefingNote = v.InferOutput<typeof briefingNoteSchema>;
