import { toJsonSchema } from "@valibot/to-json-schema";
import { taskFileSchema } from "../../domain/tasks/schema.ts";

export const schemaFile = new URL("../../docs/do-always.schema.json", import.meta.url);

export function jsonSchemaText() {
  const schema = toJsonSchema(taskFileSchema, { ignoreActions: ["trim", "check", "transform"] });
  return `${JSON.stringify({ ...schema, title: "do-always.json", allowComments: true, allowTrailingCommas: true }, null, 2)}\n`;
}
