import * as v from "valibot";
import { isObject, oneOf, readFields, type Warn } from "../config/fields.ts";
import { defaultLimits, type Limits, limitEntries } from "../limits/limits.ts";

export const settingsKey = "piAutoprompt";
const maxHistory = 20;

const secondsShape = "a number of seconds from 1 to 3600";
export const timeoutSchema = v.pipe(
  v.number(secondsShape),
  v.minValue(1, secondsShape),
  v.maxValue(3600, secondsShape),
);

const entries = {
  timeoutSeconds: timeoutSchema,
  mode: oneOf(["normal", "conservative"]),
  ...limitEntries,
  history: v.array(v.unknown(), "a list"),
};

export interface FollowUpSettings extends Limits {
  readonly timeoutSeconds: number;
  readonly mode: "normal" | "conservative";
  /** Oldest first. Entries of any shape are kept, since pi-autoprompt wrote here too. */
  readonly history: readonly unknown[];
}

export const defaultSettings: FollowUpSettings = { timeoutSeconds: 10, mode: "normal", ...defaultLimits, history: [] };

export function readSettings(stored: unknown, warn: Warn): FollowUpSettings {
  if (isObject(stored)) return { ...defaultSettings, ...readFields(entries, stored, warn) };
  if (stored !== undefined) warn("it is ignored, because it is not an object.");
  return defaultSettings;
}

export function withHistoryEntry(history: unknown, entry: { readonly at: string; readonly text: string }): unknown[] {
  return [...(Array.isArray(history) ? history : []), entry].slice(-maxHistory);
}

export function describeHistoryEntry(entry: unknown): string {
  return isObject(entry)
    ? Object.values(entry)
        .filter((value) => typeof value === "string")
        .join("  ")
    : String(entry);
}
