import * as v from "valibot";
import { type Refusal, refuse } from "../refusal.ts";

const actions = ["create", "list", "add", "complete", "cancel", "block"] as const;

/** It goes with every request, so each word costs. */
export const todoTool = {
  name: "todo",
  description:
    "Track multi-step work in todos that outlast compaction. create (text) gives an id. list shows the open ones, or with id one in full. add (id, text) notes progress. complete (id). cancel (id, text: why).",
  parameters: {
    type: "object",
    properties: { action: { type: "string", enum: actions }, id: { type: "string" }, text: { type: "string" } },
    required: ["action"],
  },
} as const;

const callSchema = v.object({
  action: v.picklist(actions),
  id: v.nullish(v.string(), ""),
  text: v.nullish(v.string(), ""),
});

export function readTodoCall(input: unknown): v.InferOutput<typeof callSchema> | Refusal {
  const call = v.safeParse(callSchema, input);
  return call.success
    ? call.output
    : refuse(`Give "action" as one of ${actions.join(", ")}, and "id" and "text" as strings.`);
}
