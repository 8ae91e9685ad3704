import * as v from "valibot";
import { type Refusal, refuse } from "../refusal.ts";
import { todoTool } from "./tool.ts";

const actions = todoTool.parameters.properties.action.enum;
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
