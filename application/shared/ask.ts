import { optionText } from "../../domain/questions/option-text.ts";
import type { Question } from "../../domain/questions/questions.ts";
import type { Dialogs } from "../../ports/ui.ts";
import { choose } from "./choose.ts";

/** An answer for each question, or undefined if one is dismissed. Dialogs without `ask` offer only the options. */
export async function ask(
  dialogs: Dialogs,
  questions: readonly Question[],
  isOutdated?: () => boolean,
): Promise<readonly string[] | undefined> {
  if (dialogs.ask) return dialogs.ask(questions, isOutdated);
  const answers: string[] = [];
  for (const { text, options } of questions) {
    if (options.length === 0) return undefined;
    const option = await choose(dialogs, {
      title: text,
      items: options,
      label: optionText,
    });
    if (!option) return undefined;
    answers.push(option.label);
  }
  return answers;
}
