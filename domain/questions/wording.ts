import { lines, paragraphs } from "../text/joined.ts";
import { oneLine } from "../text/plain-text.ts";
import type { Question } from "./questions.ts";

/** For the briefing of planning and of jobs. */
export const questionsInstruction = lines(
  "When only the user can decide something, end your reply with one block like this, and stop. Put the option that you recommend first, and give no options where the answer must be typed. Do not ask what you can look up.",
  "```questions",
  "1. The question?",
  "   - Short label: what choosing it means",
  "   - Another label: what choosing it means",
  "```",
);

/** The one message that carries all answers. Each is an option's label or typed text, or undefined if it was passed over. */
export function answersMessage(questions: readonly Question[], answers: readonly (string | undefined)[]): string {
  const entries = questions.map(({ text, options }, index) => {
    const answer = answers[index]?.trim();
    const description = options.find(({ label }) => label === answer)?.description;
    const said = answer ? `Answer: ${answer}${description ? ` (${description})` : ""}` : "Not answered.";
    return `${index + 1}. ${text}\n   ${said.replaceAll("\n", "\n   ")}`;
  });
  return paragraphs("My answers:", ...entries);
}

/** For print mode, where nobody can pick. */
export function listQuestions(questions: readonly Question[]): string {
  const entries = questions.flatMap(({ text, options }, index) => [
    `${index + 1}. ${text}`,
    ...options.map(({ label, description }, place) => {
      const mark = place === 0 && options.length > 1 && !/recommended/i.test(label) ? " (recommended)" : "";
      return `   - ${label}${mark}${description ? `: ${description}` : ""}`;
    }),
  ]);
  return entries.map(oneLine).join("\n");
}
