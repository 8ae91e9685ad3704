import * as v from "valibot";
import { checkEntries } from "../checks/check.ts";
import { type Fields, flag, invalidAmong, oneOf, readFields, text, type Warn, word, words } from "../config/fields.ts";
import { parseJsonc } from "../config/jsonc.ts";
import { isObject } from "../is-object.ts";
import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { shortcutSchema } from "../tasks/schema.ts";

const entries = {
  allowedTools: words,
  extraTools: words,
  blockedTools: words,
  allowedCommands: words,
  sandbox: flag,
  planStorage: oneOf(["global", "local"]),
  systemPromptDir: v.nullable(text),
  previewDiff: flag,
  manualBuildPause: v.nullable(text),
  planModel: word,
  buildModel: word,
  reviewModel: word,
  commit: flag,
  review: flag,
  freshSteps: flag,
  waitsForLimits: flag,
  planShortcut: shortcutSchema,
  ...checkEntries,
};

/** The settings that name a phase's own model. */
export const phaseModels = ["planModel", "buildModel"] as const;

const defaults = {
  allowedTools: [
    "read",
    "bash",
    "grep",
    "find",
    "ls",
    "lsp",
    "ast_search",
    "web_search",
    "fetch_content",
    "get_search_content",
    "code_search",
  ],
  extraTools: [] as string[],
  blockedTools: ["edit", "write", "ast_rewrite"],
  allowedCommands: [] as string[],
  sandbox: true,
  planStorage: "global" as "global" | "local",
  previewDiff: true,
};

export type PlanConfig = Fields<typeof entries> &
  typeof defaults & {
    /** Why a build must not go by this config: it may be missing the check or the model that the user meant. */
    readonly unfitToBuild?: string;
  };

export const defaultPlanConfig: PlanConfig = defaults;

export function parsePlanConfig(source: string, warn: Warn): PlanConfig | Refusal {
  const parsed = parseJsonc(source, warn);
  if (isRefusal(parsed)) return parsed;
  const { value = {} } = parsed;
  if (!isObject(value)) return refuse("it must hold an object");
  const fields = readFields(entries, value, warn);
  const invalid = invalidAmong(["check", "buildModel"], value, fields);
  return { ...defaults, ...fields, unfitToBuild: invalid && `Its "${invalid}" is invalid.` };
}
