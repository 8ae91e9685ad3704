import { lazily } from "../lazily.ts";
import { type Refusal, refuse } from "../refusal.ts";
import { excerpt, fold } from "../text/plain-text.ts";
import type { Catalog } from "./catalog.ts";
import { namesOf } from "./layer.ts";

/** A file name on every platform, a word after a slash, and not a task's number. */
const namePattern = lazily(() => /^(?!\d+$)[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,59}$/u);

/** Why a new prompt file cannot have this name. It may share one with a built-in task. */
export function whyNotAdded(name: string, { tasks, aliases }: Catalog): Refusal | undefined {
  if (name === "")
    return refuse("Use /do-always add <name> for your last message, or /do-always add <name> -- <prompt>.");
  if (!namePattern().test(name)) {
    const shape = 'one word of up to 60 letters, digits, "-", "_" and ".", and not a number';
    return refuse(
      `"${excerpt(name, 70)}" cannot be a prompt file's name, which is ${shape}. Put -- before the prompt.`,
    );
  }
  const wanted = fold(name);
  const rival = tasks.find((task) => task.origin !== "built-in" && namesOf(task).includes(wanted));
  if (!rival && !aliases.has(wanted)) return undefined;
  return refuse(
    `"${name}" is taken already, in ${rival?.file ?? "do-always.json"}. Edit it there, or choose another name.`,
  );
}
