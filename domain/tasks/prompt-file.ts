import * as v from "valibot";
import { readValue, text, valueAt, type Warn, warnOfTypos } from "../config/fields.ts";
import { isObject } from "../is-object.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../refusal.ts";
import { excerpt } from "../text/plain-text.ts";
import { pack } from "./expansion.ts";
import { taskEntries } from "./schema.ts";
import type { Task } from "./task.ts";
import { readTask } from "./task-file.ts";

/** Which file a text is from. */
export interface PromptFile {
  readonly name: string;
  readonly origin: "user" | "project";
  readonly path: string;
}

/** A slip in one of these would let the task do more than its author meant. */
const restrictions = ["readOnly", "neverPushes", "requireDirty", "guards", "check"];
/** Other tools use these keys too, with values of their own. */
const sharedKeys = ["mode", "category", "aliases", "when", "thinking"];
/** Such as Claude Code's `sonnet`, Copilot's `GPT-5 (copilot)`, or a list of fallbacks. */
const foreignModel = /^(inherit|default|(sonnet|opus|haiku|opusplan)(\[1m\])?)$|[\s,]/i;

/** A Markdown prompt as a task. Its name is the file's, as in Pi, and a `name` in the front matter is an alias. */
export function parsePromptFile(
  source: string,
  { name, origin, path }: PromptFile,
  parseYaml: (yaml: string) => unknown,
  warn: Warn,
): Task | Refusal {
  const { yaml, body } = splitFrontMatter(source);
  const matter = readFrontMatter(yaml, parseYaml);
  if (isRefusal(matter)) return matter;
  const { fields } = matter;
  warnOfTypos(fields, restrictions, warn);
  const task = readTask({ ...taskFieldsIn(fields), name, prompt: pack({ typed: "", body }) }, origin, warn);
  if (isRefusal(task)) return task;

  const [title, summary, hint] = ["name", "description", "argument-hint"].map((key) => textOf(valueAt(fields, key)));
  return {
    ...task,
    file: path,
    problem: body.trim() === "" ? `${path} has no prompt in it.` : undefined,
    aliases: [...(task.aliases ?? []), ...(title && title !== name ? [title] : [])],
    description: [hint, summary || excerpt(/\S.*/.exec(body)?.[0] ?? "", 60)].filter(Boolean).join(" - "),
  };
}

/** A skill as a task, in the words that Pi sends for it. `name` is `skill:` and the skill's own. */
export function parseSkillFile(source: string, { name, origin, path }: PromptFile, folder: string): Task {
  const opening = `<skill name="${name.replace(/^skill:/, "")}" location="${path}">`;
  const skill = `${opening}\nReferences are relative to ${folder}.\n\n${splitFrontMatter(source).body.trim()}\n</skill>`;
  return { name, origin, file: path, prompt: pack({ skill, body: "" }) };
}

/** The file that /do-always add writes. Empty front matter keeps a leading `---` in the prompt. */
export function formatPromptFile(prompt: string): string {
  return `${prompt.startsWith("---") ? "---\n---\n" : ""}${prompt}`;
}

/** Cut where Pi cuts, so that the body is the same to the character. */
function splitFrontMatter(source: string): { yaml: string; body: string } {
  const whole = source.replace(/\r\n?/g, "\n");
  const end = whole.startsWith("---") ? whole.indexOf("\n---") : -1;
  return end < 0 ? { yaml: "", body: whole } : { yaml: whole.slice(4, end), body: whole.slice(end + 4).trim() };
}

function readFrontMatter(
  yaml: string,
  parseYaml: (yaml: string) => unknown,
): { fields: Record<string, unknown> } | Refusal {
  try {
    // Through JSON, as tasks are stored that way and YAML can hold cycles.
    const value: unknown = yaml.trim() && JSON.parse(JSON.stringify(parseYaml(yaml)));
    return { fields: isObject(value) ? value : {} };
  } catch (error) {
    return refuse(`its front matter is not valid (${messageOf(error).split("\n")[0]})`);
  }
}

/** Leaves out what is meant for another tool. */
function taskFieldsIn(fields: Record<string, unknown>): Record<string, unknown> {
  const { name: _name, prompt: _prompt, description: _description, ...entries } = taskEntries;
  const isOurs = (key: string, schema: v.GenericSchema, value: unknown): boolean => {
    if (key === "model") return v.is(text, value) && value !== "" && !foreignModel.test(value);
    return !sharedKeys.includes(key) || readValue(schema, value, key, () => undefined) !== undefined;
  };
  return Object.fromEntries(
    Object.entries(entries).flatMap(([key, schema]) => {
      const value = valueAt(fields, key);
      return value !== undefined && isOurs(key, schema, value) ? [[key, value]] : [];
    }),
  );
}

/** YAML reads the usual hint, `[focus]`, as a list. */
function textOf(value: unknown): string {
  if (v.is(v.array(text), value)) return value.length > 0 ? `[${value.join(", ")}]` : "";
  return v.is(text, value) ? value.trim() : "";
}
