import * as v from "valibot";
import { type Fields, invalidAmong, readFields, readValue, valueAt, type Warn, word } from "../config/fields.ts";
import { parseJsonc } from "../config/jsonc.ts";
import { isObject } from "../is-object.ts";
import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import { chainEntries, guardSchema, settingEntries, stepsSchema, taskEntries } from "./schema.ts";
import type { Task } from "./task.ts";

/** A chain's steps repeat until this command passes after a round. */
export interface Loop {
  readonly until: string;
  readonly maxRounds: number;
}

export interface Chain {
  readonly steps: readonly string[];
  readonly loop?: Loop;
}

/** One do-always.json, less whatever was wrong in it. */
export interface TaskFile {
  readonly tasks: readonly Task[];
  readonly aliases: ReadonlyMap<string, string>;
  readonly chains: ReadonlyMap<string, Chain>;
  readonly settings: Fields<typeof settingEntries>;
}

export const emptyTaskFile: TaskFile = { tasks: [], aliases: new Map(), chains: new Map(), settings: {} };

// Collections are checked item by item, so that a bad item costs only itself.
const anyList = v.optional(v.array(v.unknown(), "a list"));
const anyMap = v.optional(v.custom<Record<string, unknown>>(isObject, "an object"));
const looseFileEntries = { ...settingEntries, tasks: anyList, aliases: anyMap, chains: anyMap };
const looseTaskEntries = { ...taskEntries, guards: anyList };

export function parseTaskFile(text: string, origin: Task["origin"], warn: Warn): TaskFile | Refusal {
  const parsed = parseJsonc(text, warn);
  if (isRefusal(parsed)) return parsed;
  if (parsed.value === undefined) return emptyTaskFile;
  const source = Array.isArray(parsed.value) ? { tasks: parsed.value } : parsed.value;
  if (!isObject(source)) return refuse('it must hold a list of tasks, or an object such as {"tasks": [...]}');
  if (valueAt(source, "prompt") !== undefined) return refuse("it holds one bare task, which needs [ ] around it");

  const { tasks = [], aliases = {}, chains = {}, ...settings } = readFields(looseFileEntries, source, warn);
  return {
    tasks: readTasks(tasks, origin, warn),
    aliases: readMap(aliases, (value, name) => readValue(word, value, `alias "${name}"`, warn)),
    chains: readMap(chains, (value, name) => readChain(value, `chain "${name}"`, warn)),
    settings,
  };
}

function readTasks(sources: readonly unknown[], origin: Task["origin"], warn: Warn): Task[] {
  const tasks = new Map<string, Task>();
  for (const [index, source] of sources.entries()) {
    const name = isObject(source) ? valueAt(source, "name") : undefined;
    const label = typeof name === "string" && name.trim() ? `task "${name.trim()}"` : `task ${index + 1}`;
    const task = readTask(source, origin, (message) => warn(`${label}: ${message}`));
    if (isRefusal(task)) {
      warn(`${label} is ignored: ${task.reason}`);
      continue;
    }
    if (tasks.has(task.name)) warn(`${label} is defined twice. The later one is used.`);
    tasks.set(task.name, task);
  }
  return [...tasks.values()];
}

export function readTask(source: unknown, origin: Task["origin"], warn: Warn): Task | Refusal {
  if (!isObject(source)) return refuse('it must be an object with a "name" and a "prompt".');
  const { name, prompt, guards = [], ...fields } = readFields(looseTaskEntries, source, warn);
  if (name === undefined) return refuse('it needs a "name".');
  if (prompt === undefined || (prompt.trim() === "" && !fields.autoRun)) return refuse('it needs a "prompt".');
  return {
    ...fields,
    name,
    prompt,
    origin,
    invalidField: invalidAmong(["readOnly", "neverPushes", "check", "model"], source, fields),
    guards: guards.flatMap((guard, index) => readValue(guardSchema, guard, `"guards" item ${index + 1}`, warn) ?? []),
  };
}

/** Any fault in the object form costs the whole chain, which would otherwise pass without its check. */
function readChain(source: unknown, label: string, warn: Warn): Chain | undefined {
  if (!isObject(source)) {
    const steps = readValue(stepsSchema, source, label, warn);
    return steps && { steps };
  }
  const faults: string[] = [];
  const { steps, until, maxRounds } = readFields(chainEntries, source, (fault) => faults.push(fault));
  if (maxRounds !== undefined && until === undefined) faults.push('"maxRounds" needs an "until" command.');
  if (steps && faults.length === 0) return { steps, ...(until && { loop: { until, maxRounds: maxRounds ?? 3 } }) };
  warn(`${label} is ignored: ${faults[0]?.replace(" is ignored:", " is wrong:") ?? 'it needs "steps".'}`);
  return undefined;
}

function readMap<Value>(
  source: Record<string, unknown>,
  read: (value: unknown, key: string) => Value | undefined,
): Map<string, Value> {
  const map = new Map<string, Value>();
  for (const [key, raw] of Object.entries(source)) {
    const value = read(raw, key);
    if (value !== undefined && key.trim()) map.set(key.trim(), value);
  }
  return map;
}
