import { writeFileSync } from "node:fs";
import { jsonSchemas } from "./json-schema.ts";

for (const { file, text } of jsonSchemas) writeFileSync(file, text);
