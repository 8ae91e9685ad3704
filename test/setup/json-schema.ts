import { toJsonSchema } from "@valibot/to-json-schema";
import { jobResultSchema } from "../../domain/jobs/result.ts";
import { taskFileSchema } from "../../domain/tasks/schema.ts";

function published(name: string, source, extras: object) {
  const schema = toJsonSchema(source, { ignoreActions: ["trim", "check", "transform"] });
  const file = new URL(`../../docs/${name}.schema.json`, import.meta.url);
  return { name, file, text: `${JSON.stringify({ ...schema, ...extras }, null, 2)}\n` };
}

export const jsonSchemas = [
  published("do-always", taskFileSchema, { title: "do-always.json", allowComments: true, allowTrailingCommas: true }),
  published("job-result", jobResultSchema, { title: "JobResult" }),
];
