import * as v from "valibot";
import { flag, oneOf, readFields, valueAt, type Warn } from "../config/fields.ts";
import { isObject } from "../is-object.ts";
import { limitEntries } from "../limits/limits.ts";

export const settingsKey = "piAutoprompt";

const secondsShape = "a number of seconds from 1 to 3600";
export const timeoutSchema = v.pipe(
  v.number(secondsShape),
  v.minValue(1, secondsShape),
  v.maxValue(3600, secondsShape),
);

const entries = {
  enabled: flag,
  timeoutSeconds: timeoutSchema,
  mode: oneOf(["normal", "conservative"]),
  // The bounds share this object, and are read on their own.
  ...Object.fromEntries(Object.keys(limitEntries).map((name) => [name, v.unknown()])),
  // Earlier releases kept it here. It is moved to a file of its own.
  history: v.unknown(),
};

export interface FollowUpSettings {
  /** Whether follow-ups start switched on in the terminal. */
  readonly enabled: boolean;
  readonly timeoutSeconds: number;
  readonly mode: "normal" | "conservative";
}

const defaultSettings: FollowUpSettings = {
  enabled: true,
  timeoutSeconds: 10,
  mode: "normal",
};

/** What cannot be read may have switched follow-ups off or bounded them, so no timer starts on a guess. */
export const unreadableSettings: FollowUpSettings = { ...defaultSettings, enabled: false };

export function readSettings(stored: unknown, warn: Warn): FollowUpSettings {
  if (stored === undefined || stored === null) return defaultSettings;
  if (!isObject(stored)) {
    warn('it must be an object, such as {"enabled": false}. Follow-ups are off until it is.');
    return unreadableSettings;
  }
  // Whoever mistypes this value, as in "false", meant to switch follow-ups off.
  const enabled = valueAt(stored, "enabled") === undefined;
  return { ...defaultSettings, enabled, ...readFields(entries, stored, warn) };
}
