import * as v from "valibot";

/** A model, as `provider/id`, and a thinking level. */
export const selectionSchema = v.object({ model: v.optional(v.string()), thinking: v.optional(v.string()) });
export type Selection = v.InferOutput<typeof selectionSchema>;
