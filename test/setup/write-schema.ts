import { writeFileSync } from "node:fs";
import { jsonSchemaText, schemaFile } from "./json-schema.ts";

writeFileSync(schemaFile, jsonSchemaText());
