import { distance } from "fastest-levenshtein";
import * as v from "valibot";
import { isObject } from "../is-object.ts";
import { excerpt } from "../text/plain-text.ts";

export type Warn = (message: string) => void;
export type Fields<Entries extends v.ObjectEntries> = { [Key in keyof Entries]?: v.InferOutput<Entries[Key]> };

/** An optional setting. Its schema's messages complete the sentence "it must be …". */
export function field<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

export const flag = v.boolean("true or false");
export const text = v.string("text");
export const word = v.pipe(v.string("text"), v.trim(), v.nonEmpty("text that is not empty"));

export const words = v.array(
  v.pipe(v.string("a list of names"), v.trim(), v.nonEmpty("a list of names")),
  "a list of names",
);

export function oneOf<const Choices extends readonly string[]>(choices: Choices): v.PicklistSchema<Choices, string> {
  return v.picklist(choices, choices.map((choice) => `"${choice}"`).join(" or "));
}

/** The value, or undefined and a warning that starts with the label. */
export function readValue<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  label: string,
  warn: Warn,
): v.InferOutput<Schema> | undefined {
  const result = v.safeParse(schema, respell(schema, value), { abortEarly: true });
  if (result.success) return result.output;
  warn(`${label} is ignored: it must be ${result.issues[0].message}, not ${excerpt(JSON.stringify(value), 60)}.`);
  return undefined;
}

/** Reads each field on its own, so that a bad one costs only itself. Unknown keys are ignored, typos with a warning. */
export function readFields<Entries extends v.ObjectEntries>(
  entries: Entries,
  source: Record<string, unknown>,
  warn: Warn,
): Fields<Entries> {
  const keys = Object.keys(entries);
  const fields: Record<string, unknown> = {};
  for (const [typed, value] of Object.entries(source)) {
    const key = spelling(typed, keys);
    const schema = key === undefined ? undefined : entries[key];
    if (key === undefined || schema === undefined) {
      warnOfTypo(typed, keys, warn);
    } else if (typed !== key && (key in source || key in fields)) {
      warn(`"${typed}" is ignored: "${key}" is already set.`);
    } else {
      const output = readValue(schema, value, `"${key}"`, warn);
      if (output !== undefined) fields[key] = output;
    }
  }
  return fields as Fields<Entries>;
}

/** For a source that other tools read too: only a near miss of one of these keys is pointed out. */
export function warnOfTypos(source: Record<string, unknown>, keys: readonly string[], warn: Warn): void {
  for (const typed of Object.keys(source)) if (spelling(typed, keys) === undefined) warnOfTypo(typed, keys, warn);
}

function warnOfTypo(typed: string, keys: readonly string[], warn: Warn): void {
  const meant = keys.find((known) => distance(loose(known), loose(typed)) <= (known.length > 5 ? 2 : 1));
  if (meant) warn(`"${typed}" is ignored: there is no such field. Did you mean "${meant}"?`);
}

/** The key as the source spells it. */
export function keyIn(source: Record<string, unknown>, key: string): string {
  return spelling(key, Object.keys(source)) ?? key;
}

/** What the source holds under a key, however the key is spelled. */
export function valueAt(source: Record<string, unknown>, key: string): unknown {
  return source[keyIn(source, key)];
}

/** The first of these keys that the source sets and `readFields` rejected. */
export function invalidAmong(
  keys: readonly string[],
  source: Record<string, unknown>,
  fields: object,
): string | undefined {
  return keys.find((key) => valueAt(source, key) !== undefined && !(key in fields));
}

function loose(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

function spelling(typed: string, known: readonly string[]): string | undefined {
  return known.includes(typed) ? typed : known.find((name) => loose(name) === loose(typed));
}

interface SchemaParts {
  readonly type: string;
  readonly wrapped?: SchemaParts;
  readonly entries?: Record<string, SchemaParts>;
  readonly options?: readonly (string | SchemaParts)[];
}

/** Gives keys and fixed words the schema's spelling: `"Type": "require_dirty"` is `"type": "requireDirty"`. */
function respell({ wrapped, entries, options = [] }: SchemaParts, value: unknown): unknown {
  if (wrapped) return respell(wrapped, value);
  if (entries && isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([typed, inner]) => {
        const key = spelling(typed, Object.keys(entries));
        return key && entries[key] ? [key, respell(entries[key], inner)] : [typed, inner];
      }),
    );
  }
  return options.reduce((current: unknown, option) => {
    if (typeof option !== "string") return respell(option, current);
    return typeof current === "string" && loose(current) === loose(option) ? option : current;
  }, value);
}
