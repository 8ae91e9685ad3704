import * as v from "valibot";

const unfinishedSchema = v.object({
  steps: v.array(v.string()),
  completed: v.pipe(v.number(), v.integer(), v.minValue(0)),
  args: v.optional(v.string()),
  reportPath: v.optional(v.string()),
});

/** Each event is the whole state: the chain that /do-always resume would take up, if any. */
export const chainEventSchema = v.object({ unfinished: v.nullable(unfinishedSchema) });
export type UnfinishedChain = v.InferOutput<typeof unfinishedSchema>;
