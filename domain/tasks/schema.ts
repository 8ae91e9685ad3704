import * as v from "valibot";
import { checkEntries } from "../checks/check.ts";
import { field, flag, oneOf, text, word, words } from "../config/fields.ts";
import { thinkingLevels } from "../models/choice.ts";

const guardShape =
  '{"type": "requireDirty"}, or a "type" of requireBranch, requireRepo or requireFilePattern with a "value"';
export const guardSchema = v.union(
  [
    v.object({ type: oneOf(["requireDirty"]) }),
    v.object({ type: oneOf(["requireBranch", "requireRepo", "requireFilePattern"]), value: word }),
  ],
  guardShape,
);

const projectPath = v.pipe(
  word,
  v.check((path) => !/^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i.test(path), 'a "file" inside the project'),
);
const conditionShape = '"git", "!git", or an object with any of "git", "branch", "file" and "repo"';
const conditionSchema = v.union(
  [
    oneOf(["git", "!git"]),
    v.strictObject({
      git: v.optional(flag),
      branch: v.optional(word),
      file: v.optional(projectPath),
      repo: v.optional(word),
    }),
  ],
  conditionShape,
);

// A bare printable key would take that character away from the editor.
const namedKey = "f[1-9]|f1[0-2]|insert|delete|clear|home|end|pageup|pagedown";
const modifiedKey = `((ctrl|shift|alt|super)\\+)+(${namedKey}|up|down|left|right|space|tab|enter|return|backspace|escape|esc|[!-~])`;
const keyPattern = new RegExp(`^(${namedKey}|${modifiedKey}|)$`);
const keyShape = 'a key such as "f4" or "ctrl+shift+d", or null';
export const shortcutSchema = v.nullable(
  v.pipe(
    v.string(keyShape),
    v.transform((key) => key.replaceAll(" ", "").toLowerCase()),
    v.check((key) => keyPattern.test(key), keyShape),
  ),
);

const planEntries = {
  questionnaire: field(flag, "Offer the questionnaire after a Plan task. Default: true."),
  hidePlan: field(flag, "Remove the plan block from the reply in the terminal. Default: true."),
};

export const taskEntries = {
  name: v.pipe(word, v.description("What /do-always <name> calls the task.")),
  prompt: v.pipe(text, v.description("The text for the agent. It may hold {{placeholders}}.")),
  description: field(text, "One line for the selector."),
  category: field(text, 'The group in the selector. Default: "Other".'),
  aliases: field(words, "Other names for the task."),
  mode: field(oneOf(["plan", "run", "fill"]), "Send the prompt (plan, run) or put it in the editor (fill)."),
  autoRun: field(flag, "Send the prompt at once. Default: true in the Plan category. mode wins over it."),
  hidden: field(flag, "Leave the task out of the selector and lists. It still runs by name."),
  when: field(conditionSchema, "The task exists only where this holds."),
  guards: field(v.array(guardSchema), "The task is blocked, with the reason, unless all of these hold."),
  requireDirty: field(flag, "Short for the requireDirty guard."),
  readOnly: field(flag, "Run behind plan mode's gate, so that the task cannot change anything."),
  neverPushes: field(flag, "Refuse calls that push, publish or deploy while the task runs."),
  ...checkEntries,
  model: field(word, "The model for this task, as provider/id or an id that only one provider has."),
  thinking: field(oneOf(thinkingLevels), "The thinking level for this task."),
  browser: field(oneOf(["commits"]), "Choose commits first."),
  notForCommits: field(flag, "Do not offer the task for chosen commits."),
  ...planEntries,
};

export const settingEntries = {
  shortcut: field(shortcutSchema, 'The key that opens the selector, or null for none. Default: "f4".'),
  merge: field(oneOf(["override", "append"]), "Whether a project's task replaces your own of the same name."),
  builtIns: field(flag, "Keep the built-in tasks. Default: true until either file has a task."),
  report: field(flag, "Write a report file for each chain. Default: true."),
  markers: field(oneOf(["unicode", "ascii"]), 'The symbols in views and messages. Default: "unicode".'),
  planNudge: field(flag, "Ask once more when a Plan task's reply has no plan block. Default: true."),
  anyPlan: field(flag, "Offer a plan block that ends an ordinary reply. Default: true."),
  ...planEntries,
};

const roundsShape = "a whole number from 1 to 100";
export const stepsSchema = v.pipe(words, v.minLength(1, "a list of at least one name"));
export const chainEntries = {
  steps: v.pipe(stepsSchema, v.description('Up to 8 of: "task", "task -- its arguments" or "/template arguments".')),
  until: field(word, "A shell command. The steps repeat until it passes after a round."),
  maxRounds: field(
    v.pipe(v.number(roundsShape), v.integer(roundsShape), v.minValue(1, roundsShape), v.maxValue(100, roundsShape)),
    "After how many rounds the chain fails. Default: 3.",
  ),
};
const chainSchema = v.union([stepsSchema, v.object(chainEntries)]);

const taskSchema = v.object(taskEntries);

export const taskFileSchema = v.union([
  v.array(taskSchema),
  v.object({
    tasks: field(
      v.array(taskSchema),
      'One valid task, in either file, replaces all built-in tasks, unless "builtIns" is true.',
    ),
    aliases: field(v.record(v.string(), word), "Short names, each with the name of its task."),
    chains: field(
      v.record(v.string(), chainSchema),
      "Saved chains: each a list of steps, or an object that can repeat them.",
    ),
    ...settingEntries,
  }),
]);

export type TaskFields = v.InferOutput<typeof taskSchema>;
export type Guard = v.InferOutput<typeof guardSchema>;
export type Condition = v.InferOutput<typeof conditionSchema>;
